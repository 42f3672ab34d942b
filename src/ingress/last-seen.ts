import type { Provider, WebhookOutcome } from '../domain/webhooks.js';
import type { Queryable } from '../store/database.js';
import { recordWebhook } from '../store/last-webhooks.js';

export type NoteWebhook = (provider: Provider, outcome: WebhookOutcome) => void;

const quietMs = 2000;

/** Keeps `last_webhooks` roughly up to date. No webhook waits for it, and no flood makes it write more often. */
export function webhookNoter(db: Queryable): NoteWebhook {
  const notedAt = new Map<string, number>();
  return (provider, outcome) => {
    const key = `${provider} ${outcome}`;
    if (performance.now() - (notedAt.get(key) ?? -Infinity) < quietMs) return;
    notedAt.set(key, performance.now());
    recordWebhook(db, provider, outcome).catch(() => undefined);
  };
}
