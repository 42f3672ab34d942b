import { prepared, type Queryable } from '../platform/postgres/database.js';
import { storable } from '../platform/text.js';
import { kindAsSent, setsStateSql, toStored } from './stored-update.js';
import { acknowledgement, type StatusUpdate } from './update.js';

export type UpdateState = 'due' | 'sent' | 'skipped' | 'refused';

/** False if every origin had it already. */
export async function queueUpdate(
  db: Queryable,
  originIds: string[],
  update: StatusUpdate,
  state: UpdateState = 'due',
): Promise<boolean> {
  if (originIds.length === 0) return false;
  const { cause, kind, body, detail } = toStored(update);
  const { rowCount } = await db.query(
    prepared(`INSERT INTO origin_updates (session_id, cause, kind, body, detail, state, sent_at)
     SELECT unnest($1::text[]), $2, $3, $4, $5, $6, CASE WHEN $6 = 'sent' THEN clock_timestamp() END ON CONFLICT DO NOTHING`),
    [originIds, cause, kind, body, detail, state],
  );
  return rowCount !== 0;
}

/** A newer plan replaces one that is still due. Returns the origins for which none was. */
export async function queuePlan(
  db: Queryable,
  originIds: string[],
  { cause, kind, detail }: StatusUpdate,
): Promise<string[]> {
  const { rows } = await db.query<{ id: string }>(
    `WITH before AS (SELECT session_id FROM origin_updates WHERE session_id = ANY ($1) AND cause = $2 AND state = 'due' FOR UPDATE),
       queued AS (
         INSERT INTO origin_updates AS known (session_id, cause, kind, body, detail)
         SELECT unnest($1::text[]), $2, $3, '', $4 FROM (SELECT count(*) FROM before) locked
         ON CONFLICT (session_id, cause) DO UPDATE SET detail = $4, state = 'due' WHERE known.detail <> $4 RETURNING session_id)
     SELECT session_id AS id FROM queued EXCEPT SELECT session_id FROM before`,
    [originIds, cause, kind, detail],
  );
  return rows.map(({ id }) => id);
}

/**
 * Comes before the call, since a call that seems to fail may have been taken. An update keeps the time of its
 * first try, so that a prompt which crossed any of its tries counts as the later of the two.
 */
export async function markTried(db: Queryable, originId: string, cause: string, at: string): Promise<void> {
  await db.query(
    prepared(`UPDATE origin_updates SET sent_at = $3
     WHERE session_id = $1 AND cause = $2 AND (sent_at IS NULL OR kind = 'plan')`),
    [originId, cause, at],
  );
}

/** No other try is made for this long, unless this one is known to have ended. */
export async function markUnsettled(db: Queryable, originId: string, cause: string, forMs: number): Promise<void> {
  await db.query(
    `UPDATE origin_updates SET unsettled_until = clock_timestamp() + $3 * interval '1 millisecond'
     WHERE session_id = $1 AND cause = $2`,
    [originId, cause, forMs],
  );
}

/** A plan that was replaced meanwhile stays due. */
export async function markUpdate(
  db: Queryable,
  originId: string,
  update: StatusUpdate,
  state: 'sent' | 'skipped',
): Promise<void> {
  await db.query(
    prepared(`UPDATE origin_updates SET kind = $4, state = CASE WHEN kind = 'plan' AND detail <> $5 THEN state ELSE $3 END
     WHERE session_id = $1 AND cause = $2`),
    [originId, update.cause, state, kindAsSent(update), toStored(update).detail],
  );
}

/** The provider does not have it, so it no longer counts as tried. A plan that was replaced meanwhile stays due. */
export async function markRefused(
  db: Queryable,
  originId: string,
  update: StatusUpdate,
  reason: string,
): Promise<void> {
  await db.query(
    `UPDATE origin_updates SET
       state = CASE WHEN kind = 'plan' AND detail <> $4 THEN state ELSE 'refused' END,
       sent_at = CASE WHEN kind = 'plan' THEN sent_at END,
       refusal = $3,
       unsettled_until = NULL,
       refused_at = clock_timestamp()
     WHERE session_id = $1 AND cause = $2`,
    [originId, update.cause, storable(reason), toStored(update).detail],
  );
}

export async function markFailed(db: Queryable, originId: string, cause: string): Promise<void> {
  await db.query('UPDATE origin_updates SET has_failed = true WHERE session_id = $1 AND cause = $2', [originId, cause]);
}

/** An acknowledgement that was given up as late has gone out after all, so it is now the origin's latest update. */
export async function markSentAfterAll(db: Queryable, originId: string, cause: string): Promise<void> {
  await db.query(
    `UPDATE origin_updates SET state = 'sent', sent_at = clock_timestamp()
     WHERE session_id = $1 AND cause = $2 AND state = 'skipped'`,
    [originId, cause],
  );
}

/**
 * Whether what a person did at `at` has had an update after it, or is about to be told of a stop.
 * The acknowledgement does not count: it promises more.
 */
export async function isAnsweredSince(db: Queryable, originId: string, at: string): Promise<boolean> {
  const { rowCount } = await db.query(
    `SELECT FROM origin_updates WHERE session_id = $1 AND (
       (state = 'due' AND detail ? 'stopped')
       OR (state = 'sent' AND sent_at > $2 AND cause <> $3 AND kind <> 'prompt' AND ${setsStateSql}))`,
    [originId, at, acknowledgement.cause],
  );
  return rowCount !== 0;
}
