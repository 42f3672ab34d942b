import { Refusal } from '../platform/failures.js';
import type { Queryable } from '../platform/postgres/database.js';
import { readPage } from '../platform/postgres/pages.js';
import { type Statement, write } from '../platform/postgres/statement.js';
import { mapPage, type Page, type PageRequest } from '../platform/shared/lists.js';
import type { Ask } from './ask.js';

/** A row of `asks`, as the API shows it. */
export const askJson = `json_build_object('id', asks.id, 'topicId', asks.topic_id, 'questions', questions,
  'agent', (SELECT handle FROM accounts WHERE id = asks.agent_id), 'permission', waiting_turn_id IS NOT NULL,
  'state', asks.state, 'answers', answers, 'answeredBy', answered_by, 'createdAt', asks.created_at)`;

export interface StoredAsk {
  ask: Ask;
  agentId: string;
  /** The answers that Doorsill acts on itself, and that begin no turn. */
  quietAnswers: string[];
}

export async function getAsk(db: Queryable, id: string): Promise<StoredAsk> {
  const { rows } = await db.query<StoredAsk>(
    `SELECT ${askJson} AS ask, agent_id AS "agentId", quiet_answers AS "quietAnswers" FROM asks WHERE id = $1`,
    [id],
  );
  if (!rows[0]) throw noSuchAsk(id);
  return rows[0];
}

export function noSuchAsk(id: string): Refusal {
  return new Refusal('not-found', `You have no ask ${id}.`);
}

/** Oldest first. */
export async function listOpenAsks(db: Queryable, page: PageRequest): Promise<Page<Ask & { topic: string }>> {
  const found = await readPage<{ ask: Ask; topic: string }>(
    db,
    { by: ['asks.created_at', 'asks.id'] },
    page,
    [],
    ({ key, rest }) => `SELECT ${key}, ${askJson} AS ask, name AS topic FROM asks JOIN topics ON topics.id = topic_id
     WHERE state = 'open' ${rest}`,
  );
  return mapPage(found, ({ ask, topic }) => ({ ...ask, topic }));
}

/** Whether the agent left a question for a later turn. A request for permission is settled within its own. */
export async function hasAskedIn(db: Queryable, turnId: string): Promise<boolean> {
  const { rowCount } = await db.query(
    `SELECT FROM asks JOIN turns USING (topic_id, agent_id)
     WHERE turns.id = $1 AND waiting_turn_id IS NULL AND asks.created_at >= started_at`,
    [turnId],
  );
  return rowCount !== 0;
}

export interface AskFilter {
  topicId?: string;
  agentId?: string;
  /** Null leaves those that a turn waits for. */
  turnId?: null;
  olderThanDays?: number;
}

/** Closes those that a turn has left open, and that only it was waiting for. */
export function abandonAsksOfTurn({ turnId, topicId }: { turnId: string; topicId: string }): Statement<void> {
  return write(`UPDATE asks SET state = 'abandoned' WHERE state = 'open' AND topic_id = $2 AND waiting_turn_id = $1`, [
    turnId,
    topicId,
  ]);
}

/** Closes the open asks that nobody waits for any more. Returns their topics. */
export async function abandonAsks(
  db: Queryable,
  { topicId, agentId, turnId, olderThanDays = 0 }: AskFilter,
): Promise<string[]> {
  const { rows } = await db.query<{ topicId: string }>(
    `UPDATE asks SET state = 'abandoned'
     WHERE state = 'open' AND topic_id = coalesce($1, topic_id) AND agent_id = coalesce($2, agent_id)
       AND ($3 OR waiting_turn_id IS NULL) AND created_at <= clock_timestamp() - make_interval(days => $4)
     RETURNING topic_id AS "topicId"`,
    [topicId, agentId, turnId === undefined, olderThanDays],
  );
  return [...new Set(rows.map((row) => row.topicId))];
}
