import { recordWebhook } from '../operations/last-webhooks.js';
import type { Queryable } from '../platform/postgres/database.js';
import { throttle } from '../platform/throttle.js';
import type { Provider } from '../providers/provider.js';
import type { WebhookOutcome } from '../providers/webhook.js';

export type NoteWebhook = (provider: Provider, outcome: WebhookOutcome) => void;

const quietMs = 2000;

/** Keeps `last_webhooks` roughly up to date. No webhook waits for it, and no flood makes it write more often. */
export function webhookNoter(db: Queryable): NoteWebhook {
  const isDue = throttle(quietMs);
  return (provider, outcome) => {
    if (!isDue(`${provider} ${outcome}`)) return;
    recordWebhook(db, provider, outcome).catch(() => undefined);
  };
}
