import type { Queryable, Transaction } from '../platform/postgres/database.js';
import type { Interest } from './interest.js';
import { isOwnPullRequestSql } from './pull-requests.js';

/** The agent's topics that want to hear of a locked cursor's artifact. */
export async function readInterests(tx: Transaction, agentId: string, cursorId: string): Promise<Interest[]> {
  const { rows } = await tx.query<Interest>(
    `SELECT topic_id AS "topicId", id AS "subscriptionId", is_linked OR ${isOwnPullRequestSql('wish')} AS "isOwn"
     FROM (
       SELECT topic_id, cursor_id, agent_id, id, is_linked FROM agent_forge_subscriptions
       UNION ALL SELECT topic_id, cursor_id, agent_id, NULL, false FROM shadowed_subscriptions) wish
     WHERE agent_id = $1 AND cursor_id = $2 ORDER BY topic_id`,
    [agentId, cursorId],
  );
  return rows;
}

export async function setShadows(
  tx: Transaction,
  agentId: string,
  cursorId: string,
  shadowed: Interest[],
): Promise<void> {
  await tx.query('DELETE FROM shadowed_subscriptions WHERE agent_id = $1 AND cursor_id = $2', [agentId, cursorId]);
  for (const { topicId } of shadowed)
    await tx.query('INSERT INTO shadowed_subscriptions VALUES ($1, $2, $3)', [agentId, cursorId, topicId]);
}

/** The topics in which the agent has subscriptions, branches, pull requests or reminders. */
export async function topicsFollowedBy(db: Queryable, agentId: string): Promise<string[]> {
  const { rows } = await db.query<{ id: string }>(
    ['agent_forge_subscriptions', 'shadowed_subscriptions', 'registered_branches', 'topic_pull_requests', 'waits']
      .map((table) => `SELECT topic_id AS id FROM ${table} WHERE agent_id = $1 AND topic_id IS NOT NULL`)
      .join(' UNION '),
    [agentId],
  );
  return rows.map(({ id }) => id);
}
