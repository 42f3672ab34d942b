import type { Queryable } from '../platform/postgres/database.js';
import type { Provider } from '../providers/provider.js';
import type { WebhookOutcome } from '../providers/webhook.js';

export interface LastWebhook {
  outcome: WebhookOutcome;
  secondsAgo: number;
}

export async function recordWebhook(db: Queryable, provider: Provider, outcome: WebhookOutcome): Promise<void> {
  await db.query(
    `INSERT INTO last_webhooks (provider, outcome) VALUES ($1, $2)
     ON CONFLICT (provider, outcome) DO UPDATE SET received_at = now()`,
    [provider, outcome],
  );
}

/** The latest with each outcome, newest first. */
export async function lastWebhooks(db: Queryable, provider: Provider): Promise<LastWebhook[]> {
  const { rows } = await db.query<LastWebhook>(
    `SELECT outcome, extract(epoch FROM now() - received_at)::float8 AS "secondsAgo" FROM last_webhooks
     WHERE provider = $1 ORDER BY received_at DESC`,
    [provider],
  );
  return rows;
}
