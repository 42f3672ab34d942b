import type { Transaction } from '../platform/postgres/database.js';
import { countFailedAttempt } from './inbox.js';
import { turnLimits } from './turn.js';
import { markEnded } from './turns.js';

export async function expireTurn(tx: Transaction, turnId: string): Promise<void> {
  await markEnded(tx, turnId, 'expired', 'The lease expired: the agent stopped sending heartbeats.');
  await countFailedAttempt(tx, turnId);
}

/**
 * Takes back, once, the attempt that an expired turn cost, wherever its items have got to. One that it parked is
 * offered again, unless a stop or a catch-up has overtaken it. Returns whether there was an attempt to take back.
 */
export async function forgiveExpiry(tx: Transaction, turnId: string): Promise<boolean> {
  const { rowCount } = await tx.query(
    `UPDATE inbox_items item SET failed_attempts = failed_attempts - 1, forgiven_attempts = forgiven_attempts + 1,
       last_failed_turn_id = NULL, state = CASE item.state WHEN 'parked' THEN 'pending' ELSE item.state END
     FROM turns JOIN topics ON topics.id = turns.topic_id
     WHERE turns.id = $1 AND (item.agent_id, item.topic_id) = (turns.agent_id, turns.topic_id)
       AND item.state IN ('pending', 'leased', 'parked') AND last_failed_turn_id = $1
       AND failed_attempts > 0 AND forgiven_attempts < $2
       AND NOT (item.state = 'parked' AND (
         (message_id IS NOT NULL AND coalesce(source_at <= stopped_at, false))
         OR EXISTS (SELECT FROM forge_notifications own JOIN forge_notifications later USING (subscription_id)
           WHERE own.id = notification_id AND later.closes_through >= own.sequence)))`,
    [turnId, turnLimits.forgiven],
  );
  return rowCount !== 0;
}

/** A rotation ends a runner before it can give its turns back, which is no fault of their items. */
export async function forgiveIfRotated(tx: Transaction, turnId: string): Promise<boolean> {
  const { rowCount } = await tx.query(
    'SELECT FROM turns JOIN tokens ON account_id = agent_id WHERE turns.id = $1 AND rotated_at >= started_at',
    [turnId],
  );
  return rowCount !== 0 && forgiveExpiry(tx, turnId);
}
