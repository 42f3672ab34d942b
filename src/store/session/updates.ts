import { acknowledgement, type SessionUpdate } from '../../domain/session/updates.js';
import type { Queryable } from '../../platform/postgres/database.js';

export type UpdateState = 'due' | 'sent' | 'skipped' | 'refused';

/** False if every session had it already. */
export async function queueSessionUpdate(
  db: Queryable,
  sessionIds: string[],
  { cause, kind, body, detail = {} }: SessionUpdate,
  state: UpdateState = 'due',
): Promise<boolean> {
  if (sessionIds.length === 0) return false;
  const { rowCount } = await db.query(
    `INSERT INTO linear_session_updates (session_id, cause, kind, body, detail, state, sent_at)
     SELECT unnest($1::text[]), $2, $3, $4, $5, $6, CASE WHEN $6 = 'sent' THEN clock_timestamp() END ON CONFLICT DO NOTHING`,
    [sessionIds, cause, kind, body, detail, state],
  );
  return rowCount !== 0;
}

/** A newer plan replaces one that is still due. Returns the sessions for which none was. */
export async function queuePlan(
  db: Queryable,
  sessionIds: string[],
  { cause, kind, detail }: SessionUpdate,
): Promise<string[]> {
  const { rows } = await db.query<{ id: string }>(
    `WITH before AS (SELECT session_id FROM linear_session_updates WHERE session_id = ANY ($1) AND cause = $2 AND state = 'due' FOR UPDATE),
       queued AS (
         INSERT INTO linear_session_updates AS known (session_id, cause, kind, body, detail)
         SELECT unnest($1::text[]), $2, $3, '', $4 FROM (SELECT count(*) FROM before) locked
         ON CONFLICT (session_id, cause) DO UPDATE SET detail = $4, state = 'due' WHERE known.detail <> $4 RETURNING session_id)
     SELECT session_id AS id FROM queued EXCEPT SELECT session_id FROM before`,
    [sessionIds, cause, kind, detail],
  );
  return rows.map(({ id }) => id);
}

/**
 * Comes before the call, since a call that seems to fail may have been taken. An activity keeps the time of its
 * first try, so that a prompt which crossed any of its tries counts as the later of the two.
 */
export async function markTried(db: Queryable, sessionId: string, cause: string, at: string): Promise<void> {
  await db.query(
    `UPDATE linear_session_updates SET sent_at = $3
     WHERE session_id = $1 AND cause = $2 AND (sent_at IS NULL OR kind = 'plan')`,
    [sessionId, cause, at],
  );
}

/** A plan that was replaced meanwhile stays due. */
export async function markUpdate(
  db: Queryable,
  sessionId: string,
  update: SessionUpdate,
  state: UpdateState,
): Promise<void> {
  await db.query(
    `UPDATE linear_session_updates SET kind = $4, sent_at = CASE WHEN $3 <> 'refused' OR kind = 'plan' THEN sent_at END,
       state = CASE WHEN kind = 'plan' AND detail <> $5 THEN state ELSE $3 END
     WHERE session_id = $1 AND cause = $2`,
    [sessionId, update.cause, state, update.kind, update.detail ?? {}],
  );
}

export async function markFailed(db: Queryable, sessionId: string, cause: string): Promise<void> {
  await db.query('UPDATE linear_session_updates SET has_failed = true WHERE session_id = $1 AND cause = $2', [
    sessionId,
    cause,
  ]);
}

/** A thought that was given up as late has gone out after all, so it is now the session's latest activity. */
export async function markSentAfterAll(db: Queryable, sessionId: string, cause: string): Promise<void> {
  await db.query(
    `UPDATE linear_session_updates SET state = 'sent', sent_at = clock_timestamp()
     WHERE session_id = $1 AND cause = $2 AND state = 'skipped'`,
    [sessionId, cause],
  );
}

/**
 * Whether what a person did at `at` has had an activity after it, or is about to have a stop's response.
 * The first thought does not count: it promises more.
 */
export async function isAnsweredSince(db: Queryable, sessionId: string, at: string): Promise<boolean> {
  const { rowCount } = await db.query(
    `SELECT FROM linear_session_updates WHERE session_id = $1 AND (
       (state = 'due' AND detail ? 'stopped')
       OR (state = 'sent' AND sent_at > $2 AND cause <> $3 AND kind NOT IN ('prompt', 'link', 'plan', 'start_issue')))`,
    [sessionId, at, acknowledgement.cause],
  );
  return rowCount !== 0;
}

export async function sessionsShown(db: Queryable, topicId: string, cause: string): Promise<string[]> {
  const { rows } = await db.query<{ id: string }>(
    'SELECT id FROM linear_agent_sessions JOIN linear_session_updates ON session_id = id WHERE topic_id = $1 AND cause = $2',
    [topicId, cause],
  );
  return rows.map(({ id }) => id);
}
