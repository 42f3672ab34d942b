import { isDroppedMessageSql } from '../conversations/messages.js';
import { type Database, namedTransaction } from '../platform/postgres/database.js';

const isDelivered = `NOT EXISTS (SELECT FROM agent_forge_subscriptions
  WHERE id = forge_notifications.subscription_id AND delivered_sequence < forge_notifications.sequence)`;

/**
 * Which rows of each table are finished with, in an order that foreign keys allow. `$1` is the cut-off.
 * Not here, since they are what makes a repeat harmless: messages, snapshots, forge writes and status updates.
 * The item of a dropped message stays too, or the message would look delivered.
 */
const finished = {
  turn_log: 'turn_id IN (SELECT id FROM turns WHERE settled_at < $1)',
  inbox_items: `state IN ('done', 'dropped', 'handed_off') AND created_at < $1 AND (${isDroppedMessageSql}) IS NOT TRUE
    AND NOT EXISTS (SELECT FROM turns WHERE id = turn_id AND (settled_at IS NULL OR settled_at >= $1))
    AND NOT EXISTS (SELECT FROM forge_notifications WHERE id = notification_id AND NOT (${isDelivered}))`,
  forge_notifications: `created_at < $1 AND ${isDelivered}
    AND NOT EXISTS (SELECT FROM inbox_items WHERE notification_id = forge_notifications.id)`,
  turns: `settled_at < $1 AND NOT EXISTS (SELECT FROM inbox_items WHERE turn_id = turns.id)
    AND NOT EXISTS (SELECT FROM turn_log WHERE turn_id = turns.id)
    AND NOT EXISTS (SELECT FROM asks WHERE waiting_turn_id = turns.id)`,
  registered_branches: `created_at < $1
    AND NOT EXISTS (SELECT FROM turns WHERE topic_id = registered_branches.topic_id AND started_at >= $1)`,
  // A provider still has the files that were fetched from it. An upload that a message links to is kept with that.
  files: `(topic_id IS NULL AND created_at < now() - interval '7 days') OR (link IS NOT NULL AND created_at < $1
    AND NOT EXISTS (SELECT FROM turns WHERE topic_id = files.topic_id AND started_at >= $1)
    AND NOT EXISTS (SELECT FROM inbox_items WHERE topic_id = files.topic_id AND state IN ('pending', 'leased', 'parked')))`,
  destination_needs: 'ended_at < $1',
  pushes: 'created_at < $1',
  runners: 'alive_until < $1',
  delivery_steps: 'started_at < $1',
  claim_checks: 'created_at < $1',
  sweeps: 'started_at < $1 AND id < (SELECT max(id) FROM sweeps)',
};

/** Postgres's statistics still count what has been pruned, so it expects many old rows and would read whole tables. */
const byIndexesOnly = ['seqscan', 'hashjoin', 'mergejoin'].map((plan) => `SET LOCAL enable_${plan} = off`).join('; ');

/** Deletes up to `limit` rows, from the first table that has any. Returns how many. */
export function pruneBatch(db: Database, cutOff: Date, limit: number): Promise<number> {
  return namedTransaction(db, 'prune', async (tx) => {
    await tx.query(byIndexesOnly);
    for (const [table, condition] of Object.entries(finished)) {
      const { rowCount } = await tx.query(
        `DELETE FROM ${table} WHERE ctid = ANY (ARRAY(SELECT ctid FROM ${table} WHERE ${condition} LIMIT $2))`,
        [cutOff, limit],
      );
      if (rowCount) return rowCount;
    }
    return 0;
  });
}
