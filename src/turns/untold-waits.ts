import type { Database, Queryable } from '../platform/postgres/database.js';
import { allRows, mapResult, type Statement } from '../platform/postgres/statement.js';
import { advanceWaits } from './advance-waits.js';

/** How many waits one call tells of, and how many topics it wakes between two looks at the agent's timers. */
const batchSize = 20;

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

/** Calls `wakeTopics` with the topics whose origins have yet to hear of the agent's waits. It may leave some untold. */
export async function tellOfWaits(
  db: Database,
  agentId: string,
  wakeTopics: (topicIds: string[]) => Promise<void>,
): Promise<void> {
  const { rows } = await db.query<{ id: string; version: string; topicIds: string[] }>(
    `SELECT id, xmin::text AS version, CASE WHEN topic_id IS NOT NULL THEN ARRAY[topic_id] ELSE ARRAY(
         SELECT DISTINCT topic_id FROM inbox_items WHERE agent_id = $1 AND state IN ('pending', 'leased')) END AS "topicIds"
     FROM waits WHERE agent_id = $1 AND NOT is_told LIMIT $2`,
    [agentId, batchSize],
  );
  for (const { id, version, topicIds } of rows) {
    do await wakeTopics(topicIds.splice(0, batchSize));
    while (topicIds.length > 0 && (await isStillOn(db, agentId, id)));
    // One that has changed meanwhile stays untold.
    await db.query('UPDATE waits SET is_told = true WHERE id = $1 AND xmin::text = $2', [id, version]);
  }
}

/** Telling a long backlog of a short wait must not draw the wait out. */
async function isStillOn(db: Database, agentId: string, waitId: string): Promise<boolean> {
  await advanceWaits(db, agentId);
  return (await db.query('SELECT FROM waits WHERE id = $1', [waitId])).rowCount === 1;
}

/** The agent's ID alone if any of its waits has a timer, as when it has been passed a reminder. */
export async function agentsWithTimers(db: Queryable, agentId: string): Promise<string[]> {
  const query = 'SELECT FROM waits WHERE agent_id = $1 AND next_try_at IS NOT NULL LIMIT 1';
  return (await db.query(query, [agentId])).rowCount === 1 ? [agentId] : [];
}
