import { arraySql, prepared, type Queryable } from '../platform/postgres/database.js';
import { allRows, known, mapResult, run, type Statement, write } from '../platform/postgres/statement.js';
import { storable } from '../platform/text.js';
import { kindAsSent, setsStateSql, toStored } from './stored-update.js';
import { acknowledgement, type StatusUpdate } from './update.js';

export type UpdateState = 'due' | 'sent' | 'skipped' | 'refused';

/** False if every origin had it already. */
export function queueUpdate(
  db: Queryable,
  originIds: string[],
  update: StatusUpdate,
  state: UpdateState = 'due',
): Promise<boolean> {
  return run(db, queueUpdates(originIds, [{ update, state }]));
}

export interface NewUpdate {
  update: StatusUpdate;
  state?: UpdateState;
  /** It goes only to those of the origins that began with a delegation. */
  isForDelegations?: boolean;
}

/** The same for several, which keep their order. */
export function queueUpdates(originIds: string[], updates: NewUpdate[]): Statement<boolean> {
  if (originIds.length === 0 || updates.length === 0) return known(false);
  const stored = updates.map(({ update }) => toStored(update));
  const queued = allRows(
    `INSERT INTO origin_updates (session_id, cause, kind, body, detail, state, sent_at)
     SELECT origin_id, cause, kind, body, detail, state, CASE WHEN state = 'sent' THEN clock_timestamp() END
     FROM unnest(${arraySql(1, 'text')}) origin_id,
       unnest(${['text', 'text', 'text', 'jsonb', 'text', 'boolean'].map((of, at) => arraySql(at + 2, of)).join(', ')})
       WITH ORDINALITY given (cause, kind, body, detail, state, is_for_delegations, place)
     WHERE NOT is_for_delegations OR (SELECT is_delegation FROM origins WHERE id = origin_id)
     ORDER BY place ON CONFLICT DO NOTHING RETURNING session_id`,
    [
      originIds,
      ...(['cause', 'kind', 'body', 'detail'] as const).map((column) => stored.map((one) => one[column])),
      updates.map(({ state = 'due' }) => state),
      updates.map(({ isForDelegations = false }) => isForDelegations),
    ],
  );
  return mapResult(queued, (rows) => rows.length > 0);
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

/** A provider knows a link by its URL, which a hand-off changes. So every try sends the URL of the first. */
export async function pinUrl(db: Queryable, originId: string, cause: string, url: string): Promise<void> {
  await db.query(
    prepared(`UPDATE origin_updates SET detail = jsonb_build_object('url', $3::text) || detail
     WHERE session_id = $1 AND cause = $2`),
    [originId, cause, url],
  );
}

/** No other try is made for `forMs`. False if another attempt has had the update since this one read it, at `readAt`. */
export async function claimTry(
  db: Queryable,
  originId: string,
  cause: string,
  { readAt, forMs }: { readAt: string; forMs: number },
): Promise<boolean> {
  const { rowCount } = await db.query(
    `UPDATE origin_updates SET unsettled_until = clock_timestamp() + $4 * interval '1 millisecond'
     WHERE session_id = $1 AND cause = $2 AND state = 'due' AND (unsettled_until IS NULL OR unsettled_until <= $3)`,
    [originId, cause, readAt, forMs],
  );
  return rowCount === 1;
}

/** A plan that was replaced meanwhile stays due. */
export async function markUpdate(
  db: Queryable,
  originId: string,
  update: StatusUpdate,
  state: 'sent' | 'skipped',
): Promise<void> {
  await db.query(
    prepared(`UPDATE origin_updates SET kind = $4, state = CASE WHEN kind = 'plan' AND detail <> $5 THEN state ELSE $3 END,
       sent_at = coalesce(sent_at, CASE WHEN $3 = 'sent' THEN clock_timestamp() END)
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
export function markSentAfterAll(originId: string, cause: string): Statement<void> {
  return write(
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
