import type { Queryable } from '../platform/postgres/database.js';
import { allRows, mapResult, type Statement } from '../platform/postgres/statement.js';

export async function hasUntoldWaits(db: Queryable, agentId: string): Promise<boolean> {
  return (await db.query('SELECT FROM waits WHERE agent_id = $1 AND NOT is_told LIMIT 1', [agentId])).rowCount === 1;
}

/** The ID of the turn's agent alone, if that has any. */
export function selectAgentWithUntoldWaits(turnId: string): Statement<string[]> {
  const agents = allRows<{ id: string }>(
    `SELECT agent_id AS id FROM turns
     WHERE id = $1 AND EXISTS (SELECT FROM waits WHERE agent_id = turns.agent_id AND NOT is_told)`,
    [turnId],
  );
  return mapResult(agents, (rows) => rows.map(({ id }) => id));
}

/** Calls `wakeTopics` with the topics whose origins have yet to hear of one of the agent's waits. */
export async function tellOfWaits(
  db: Queryable,
  agentId: string,
  wakeTopics: (topicIds: string[]) => Promise<void>,
): Promise<void> {
  const { rows } = await db.query<{ id: string; version: string; topicIds: string[] }>(
    `SELECT id, xmin::text AS version, CASE WHEN topic_id IS NOT NULL THEN ARRAY[topic_id] ELSE ARRAY(
         SELECT DISTINCT topic_id FROM inbox_items WHERE agent_id = $1 AND state IN ('pending', 'leased')) END AS "topicIds"
     FROM waits WHERE agent_id = $1 AND NOT is_told`,
    [agentId],
  );
  for (const { id, version, topicIds } of rows) {
    await wakeTopics(topicIds);
    // One that has changed meanwhile stays untold.
    await db.query('UPDATE waits SET is_told = true WHERE id = $1 AND xmin::text = $2', [id, version]);
  }
}

/** The agent's ID alone if any of its waits has a timer, as when it has been passed a reminder. */
export async function agentsWithTimers(db: Queryable, agentId: string): Promise<string[]> {
  const query = 'SELECT FROM waits WHERE agent_id = $1 AND next_try_at IS NOT NULL LIMIT 1';
  return (await db.query(query, [agentId])).rowCount === 1 ? [agentId] : [];
}
