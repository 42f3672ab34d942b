import type { SessionUpdate } from '../domain/session-updates.js';
import type { Queryable } from './database.js';

export type UpdateState = 'due' | 'sent' | 'skipped' | 'refused';

export interface DueUpdate extends SessionUpdate {
  /** Progress that a queued response or error has overtaken. Sent now, it could reopen a finished session. */
  stale: boolean;
  /** Whether another update is due. */
  more: boolean;
  topic: { id: string; channelId: string } | null;
}

export async function queueSessionUpdate(
  db: Queryable,
  sessionIds: string[],
  { cause, kind, body }: SessionUpdate,
  state: UpdateState = 'due',
): Promise<void> {
  if (sessionIds.length === 0) return;
  await db.query(
    `INSERT INTO linear_session_updates (session_id, cause, kind, body, state)
     SELECT unnest($1::text[]), $2, $3, $4, $5 ON CONFLICT DO NOTHING`,
    [sessionIds, cause, kind, body, state],
  );
}

export async function findNextUpdate(db: Queryable, sessionId: string): Promise<DueUpdate | undefined> {
  const later = 'SELECT FROM linear_session_updates WHERE session_id = $1 AND position > next.position';
  const { rows } = await db.query<DueUpdate>(
    `SELECT cause, kind, body,
       kind = 'thought' AND EXISTS (${later} AND kind IN ('response', 'error')) AS stale,
       EXISTS (SELECT FROM linear_session_updates WHERE session_id = $1 AND state = 'due' AND cause <> next.cause) AS more,
       (SELECT json_build_object('id', topics.id, 'channelId', channel_id)
         FROM linear_agent_sessions session JOIN topics ON topics.id = topic_id WHERE session.id = $1) AS topic
     FROM linear_session_updates next WHERE session_id = $1 AND state = 'due'
     -- A link that Linear will not take must not hold back an answer.
     ORDER BY kind = 'link' AND EXISTS (${later} AND state = 'due' AND kind IN ('response', 'error')), position LIMIT 1`,
    [sessionId],
  );
  return rows[0];
}

export async function markUpdate(db: Queryable, sessionId: string, cause: string, state: UpdateState): Promise<void> {
  await db.query('UPDATE linear_session_updates SET state = $3 WHERE session_id = $1 AND cause = $2', [
    sessionId,
    cause,
    state,
  ]);
}

export async function wasSkipped(db: Queryable, sessionId: string, cause: string): Promise<boolean> {
  const { rowCount } = await db.query(
    `SELECT FROM linear_session_updates WHERE session_id = $1 AND cause = $2 AND state = 'skipped'`,
    [sessionId, cause],
  );
  return rowCount === 1;
}

export async function sessionsWithUpdatesDue(db: Queryable, topicId: string): Promise<string[]> {
  const { rows } = await db.query<{ id: string }>(
    `SELECT id FROM linear_agent_sessions
     WHERE topic_id = $1 AND EXISTS (SELECT FROM linear_session_updates WHERE session_id = id AND state = 'due')`,
    [topicId],
  );
  return rows.map(({ id }) => id);
}
