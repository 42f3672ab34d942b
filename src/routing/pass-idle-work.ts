import { namedAgent } from '../accounts/agents.js';
import { visibleToAgent } from '../conversations/topics.js';
import { type Database, rosterTransaction, type Transaction } from '../platform/postgres/database.js';
import { topicsFollowedBy } from '../subscriptions/interests.js';

/** Small enough that a delivery which waits for one batch is hardly late. */
const batch = { topics: 50, artifacts: 100 };

type Artifact = { provider: string; id: string };

/**
 * Gives the parent of an agent that is being removed all in which nothing is under way. That can be years of work, so
 * it goes a little at a time, and everything else runs in between. Each batch leaves whole topics with one or the other.
 */
export async function passIdleWork(db: Database, handle: string): Promise<void> {
  const { id, parentId, homeChannelId } = await namedAgent(db, handle);
  if (parentId === null) return;
  const own = await db.query<{ id: string }>('SELECT id FROM topics WHERE channel_id = $1', [homeChannelId]);
  const topicIds = [...new Set([...own.rows.map((topic) => topic.id), ...(await topicsFollowedBy(db, id))])];
  while (topicIds.length > 0) await rosterTransaction(db, (tx) => passTopics(tx, id, topicIds.splice(0, batch.topics)));
  const { rows } = await db.query<Artifact>(
    'SELECT provider, artifact_id AS id FROM forge_authored_artifacts WHERE agent_id = $1',
    [id],
  );
  while (rows.length > 0) await rosterTransaction(db, (tx) => passArtifacts(tx, id, rows.splice(0, batch.artifacts)));
}

/** The parent is read again each time, since it may have been removed meanwhile. */
const parent = '(SELECT parent_id FROM agents WHERE id = $1)';
// `OFFSET 0` and `IS NOT DISTINCT FROM` keep the planner to the batch's own rows, and away from all of the agent's.
const homeOf = (agentId: string): string => `(SELECT id FROM channels WHERE agent_id = ${agentId} AND kind = 'home')`;

/** SQL over `topics`: what in it would take more than a change of agent. Each is looked up for the one topic. */
const complications = [
  `inbox_items WHERE topic_id = topics.id AND state IN ('pending', 'leased', 'parked')`,
  'turns WHERE agent_id = $1 AND topic_id = topics.id AND holds_topic',
  `asks WHERE topic_id = topics.id AND state = 'open'`,
  'waits WHERE topic_id = topics.id',
  'shadowed_subscriptions WHERE agent_id = $1 AND topic_id = topics.id',
  `topics namesake WHERE topics.channel_id = ${homeOf('$1')}
    AND namesake.channel_id = ${homeOf(parent)} AND lower(namesake.name) = lower(topics.name)`,
  `agent_forge_subscriptions own WHERE topic_id = topics.id AND agent_id = $1 AND (delivered_sequence < last_sequence
    OR EXISTS (SELECT FROM agent_forge_subscriptions WHERE cursor_id = own.cursor_id AND agent_id = ${parent} OFFSET 0)
    OR EXISTS (SELECT FROM shadowed_subscriptions WHERE cursor_id = own.cursor_id AND agent_id IN ($1, ${parent}) OFFSET 0))`,
];

async function passTopics(tx: Transaction, agentId: string, topicIds: string[]): Promise<void> {
  const { rows } = await tx.query<{ id: string }>(
    `SELECT id FROM topics WHERE id = ANY ($2) AND ${parent} IS NOT NULL
       AND ${complications.map((rows) => `NOT EXISTS (SELECT FROM ${rows} OFFSET 0)`).join(' AND ')}`,
    [agentId, topicIds],
  );
  const values = [agentId, rows.map(({ id }) => id)];
  await tx.query(
    `UPDATE topics SET channel_id = ${homeOf(parent)} WHERE id = ANY ($2) AND channel_id IS NOT DISTINCT FROM ${homeOf('$1')}`,
    values,
  );
  for (const table of ['registered_branches', 'topic_pull_requests', 'agent_forge_subscriptions'])
    await tx.query(
      `WITH passed AS (
         UPDATE ${table} SET agent_id = ${parent} WHERE topic_id = ANY ($2) AND agent_id IS NOT DISTINCT FROM $1 RETURNING topic_id)
       INSERT INTO topic_guests SELECT id, ${parent} FROM topics
       WHERE id = ANY (ARRAY(SELECT topic_id FROM passed)) AND NOT ${visibleToAgent(parent)}`,
      values,
    );
}

async function passArtifacts(tx: Transaction, agentId: string, artifacts: Artifact[]): Promise<void> {
  await tx.query(
    `UPDATE forge_authored_artifacts SET agent_id = ${parent}
     WHERE provider = ANY ($2) AND artifact_id = ANY ($3) AND agent_id IS NOT DISTINCT FROM $1`,
    [agentId, [...new Set(artifacts.map(({ provider }) => provider))], artifacts.map(({ id }) => id)],
  );
}
