import type { Transaction } from '../../platform/postgres/database.js';

/**
 * Gives an agent's subscriptions and branches, in one topic or in all, to another. Call it before their items are
 * reassigned. Where the other already subscribes, its own subscription serves. Returns all that moved or ended.
 */
export async function passSubscriptions(
  tx: Transaction,
  move: { from: string; to: string; topicId?: string },
): Promise<string[]> {
  if (move.from === move.to) return [];
  const { rows } = await tx.query<{ id: string; twinId: string | null }>(
    `SELECT id, (SELECT id FROM agent_forge_subscriptions WHERE agent_id = $2 AND cursor_id = moving.cursor_id) AS "twinId"
     FROM agent_forge_subscriptions moving WHERE agent_id = $1 AND topic_id = coalesce($3, topic_id) ORDER BY id FOR UPDATE`,
    [move.from, move.to, move.topicId],
  );
  await tx.query(
    'UPDATE registered_branches SET agent_id = $2 WHERE agent_id = $1 AND topic_id = coalesce($3, topic_id)',
    [move.from, move.to, move.topicId],
  );
  const doubled = rows.filter(({ twinId }) => twinId !== null);
  for (const { id, twinId } of doubled) {
    await tx.query(
      `UPDATE inbox_items item SET state = 'handed_off' FROM forge_notifications moving
       WHERE moving.id = notification_id AND subscription_id = $1 AND state IN ('pending', 'leased', 'parked') AND EXISTS (
         SELECT FROM forge_notifications
         WHERE subscription_id = $2 AND content - 'subscriptionId' = moving.content - 'subscriptionId')`,
      [id, twinId],
    );
    await tx.query('DELETE FROM agent_forge_subscriptions WHERE id = $1', [id]);
  }
  await tx.query('UPDATE agent_forge_subscriptions SET agent_id = $2 WHERE id = ANY ($1)', [
    rows.map(({ id }) => id),
    move.to,
  ]);
  return rows.map(({ id }) => id);
}
