import type { Transaction } from '../platform/postgres/database.js';
import { wantsReplaySql } from './cursors.js';
import { type Arrangement, passInterests } from './interest.js';
import { readInterests, setShadows } from './interests.js';

interface Pass {
  from: string;
  to: string;
  /** All of the agent's topics, if left out. */
  topicId?: string;
}

/**
 * Gives an agent's subscriptions, branches and pull requests to another. Call it before their items are reassigned.
 * Returns the subscriptions that moved or ended.
 */
export async function passSubscriptions(tx: Transaction, pass: Pass): Promise<string[]> {
  const { from, to, topicId } = pass;
  if (from === to) return [];
  const passing = 'agent_id = $1 AND topic_id = coalesce($2, topic_id)';
  // Subscribing holds the same lock, so neither agent gains or loses one of these meanwhile.
  const { rows } = await tx.query<{ id: string }>(
    `SELECT id FROM forge_artifact_cursors WHERE id IN (
       SELECT cursor_id FROM agent_forge_subscriptions WHERE ${passing}
       UNION SELECT cursor_id FROM shadowed_subscriptions WHERE ${passing}
       UNION SELECT cursor_id FROM topic_pull_requests WHERE ${passing})
     ORDER BY id FOR NO KEY UPDATE`,
    [from, topicId],
  );
  for (const table of ['registered_branches', 'topic_pull_requests'])
    await tx.query(`UPDATE ${table} SET agent_id = $3 WHERE ${passing}`, [from, topicId, to]);

  const left = [];
  for (const { id } of rows) left.push(await passOne(tx, id, pass));
  return left.filter((id) => id !== null);
}

async function passOne(tx: Transaction, cursorId: string, { from, to, topicId }: Pass): Promise<string | null> {
  const held = await readInterests(tx, to, cursorId);
  const { giver, taker, leavingId } = passInterests(await readInterests(tx, from, cursorId), held, topicId);
  const twinId = held.find(({ subscriptionId }) => subscriptionId)?.subscriptionId;
  if (leavingId && topicId) await leaveBehind(tx, leavingId, topicId);
  if (leavingId && twinId) await giveWay(tx, leavingId, twinId);
  else if (leavingId)
    await tx.query('UPDATE agent_forge_subscriptions SET agent_id = $2 WHERE id = $1', [leavingId, to]);
  await applyArrangement(tx, to, cursorId, taker);
  await applyArrangement(tx, from, cursorId, giver);
  return leavingId;
}

/** What a subscription brought to the giver's other topics stays in their inboxes, as after an unsubscribe. */
async function leaveBehind(tx: Transaction, id: string, movingTopicId: string): Promise<void> {
  await tx.query(
    `UPDATE forge_notifications notification SET subscription_id = NULL FROM inbox_items
     WHERE notification_id = notification.id AND subscription_id = $1 AND topic_id <> $2
       AND state IN ('pending', 'leased', 'parked')`,
    [id, movingTopicId],
  );
}

/** Ends a subscription in favour of the taker's own. What that one has brought too is not offered again. */
async function giveWay(tx: Transaction, id: string, twinId: string): Promise<void> {
  await tx.query(
    `UPDATE inbox_items item SET state = 'handed_off' FROM forge_notifications moving
     WHERE moving.id = notification_id AND subscription_id = $1 AND state IN ('pending', 'leased', 'parked') AND EXISTS (
       SELECT FROM forge_notifications
       WHERE subscription_id = $2 AND content - 'subscriptionId' = moving.content - 'subscriptionId')`,
    [id, twinId],
  );
  await tx.query(
    `WITH ended AS (DELETE FROM agent_forge_subscriptions WHERE id = $1 RETURNING ${wantsReplaySql} AS wanted)
     UPDATE agent_forge_subscriptions SET wants_replay = true FROM ended WHERE id = $2 AND wanted`,
    [id, twinId],
  );
}

/** A subscription that comes out of the shadow begins at the present: another has heard all that came before. */
async function applyArrangement(
  tx: Transaction,
  agentId: string,
  cursorId: string,
  { hearing, shadowed }: Arrangement,
): Promise<void> {
  await setShadows(tx, agentId, cursorId, shadowed);
  if (!hearing) return;
  await tx.query(
    `INSERT INTO agent_forge_subscriptions (agent_id, cursor_id, topic_id, is_linked, delivered_revision)
     SELECT $1, id, $3, $4, revision FROM forge_artifact_cursors WHERE id = $2
     ON CONFLICT (cursor_id, agent_id) DO UPDATE SET topic_id = $3, is_linked = $4`,
    [agentId, cursorId, hearing.topicId, hearing.isOwn],
  );
}
