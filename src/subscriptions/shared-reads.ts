// Many events can call for the same read. One delivery makes it, and the others leave their needs with that one.
// The first of those stands by, in case the reader has gone.
import type { Queryable } from '../platform/postgres/database.js';
import type { ReadRequest } from '../providers/forge-event.js';

/** For each part of each artifact: this many requests at once, and then one for each interval. */
export const readBudget = { requests: 40, secondsEach: 2 } as const;

const dueAt = `greatest(now(), known.paid_until - interval '${readBudget.requests * readBudget.secondsEach} seconds')`;
const claimLasts = `interval '2 minutes'`;
const standbyLooksEveryMs = 2000;
const isAnothers = 'known.claimed_until > now() AND known.reader <> $3';

/** `asks` is how many calls for the read there had been by then. */
export type ClaimedRead = ReadRequest & { asks?: number };

/**
 * Returns the read with the needs of all who have called for it. If another delivery will begin one after this call, it
 * returns a standby's request, or nothing. A request with no reader is shared with nobody. Safe to repeat: a reader
 * keeps its claim, and a standby its place.
 */
export async function claimRead(db: Queryable, request: ReadRequest): Promise<ClaimedRead | undefined> {
  const { cursorId, part, reader, notBefore = 0 } = request;
  if (!reader) return request;
  const { rows } = await db.query<ClaimedRead & { standby: string | null }>(
    `INSERT INTO shared_reads AS known (cursor_id, part, reader, claimed_until, not_before, finished_suite_ids)
     SELECT id, $2, $3, now() + ${claimLasts}, $4, $5 FROM forge_artifact_cursors WHERE id = $1 FOR KEY SHARE
     ON CONFLICT (cursor_id, part) DO UPDATE SET
       reader = CASE WHEN ${isAnothers} THEN known.reader ELSE $3 END,
       claimed_until = CASE WHEN ${isAnothers} THEN known.claimed_until ELSE ${dueAt} + ${claimLasts} END,
       standby = CASE WHEN ${isAnothers} THEN coalesce(known.standby, $3) ELSE nullif(known.standby, $3) END,
       asks = known.asks + 1,
       not_before = greatest(known.not_before, $4),
       finished_suite_ids = ARRAY(SELECT DISTINCT unnest(known.finished_suite_ids || $5))
     RETURNING cursor_id AS "cursorId", part, reader, standby, asks::float8, not_before AS "notBefore",
       finished_suite_ids AS "finishedSuiteIds", ceil(extract(epoch FROM ${dueAt} - now()) * 1000)::float8 AS "waitMs"`,
    [cursorId, part, reader, notBefore, finishedSuitesOf(request)],
  );
  if (!rows[0]) return undefined;
  const { standby, ...read } = rows[0];
  if (read.reader === reader) return read;
  return standby === reader ? { cursorId, part, reader, isStandby: true, waitMs: standbyLooksEveryMs } : undefined;
}

/** What has become of the claim that a standby waits on. */
export async function lookAtClaim(
  db: Queryable,
  { cursorId, part, reader }: ReadRequest,
): Promise<'served' | 'held' | 'lapsed'> {
  const { rows } = await db.query<{ isHeld: boolean }>(
    'SELECT claimed_until > now() AS "isHeld" FROM shared_reads WHERE cursor_id = $1 AND part = $2 AND standby = $3',
    [cursorId, part, reader],
  );
  if (!rows[0]) return 'served';
  return rows[0].isHeld ? 'held' : 'lapsed';
}

/** Pays for a read and gives up its claim. If it was called for again meanwhile, returns the next read instead. */
export async function endRead(db: Queryable, read: ClaimedRead, requests: number): Promise<ReadRequest | undefined> {
  const { cursorId, part, reader } = read;
  if (!reader) return undefined;
  await db.query(
    `UPDATE shared_reads SET paid_until = greatest(paid_until, now()) + $3 * interval '1 second'
     WHERE cursor_id = $1 AND part = $2`,
    [cursorId, part, requests * readBudget.secondsEach],
  );
  return (await dropClaim(db, read)) ? undefined : claimRead(db, { cursorId, part, reader });
}

/** With `asks`, only if there has been no call for the read since. Returns whether it did. */
export async function dropClaim(db: Queryable, { cursorId, part, reader, asks }: ClaimedRead): Promise<boolean> {
  const { rowCount } = await db.query(
    `UPDATE shared_reads SET claimed_until = '-infinity', standby = NULL, not_before = 0, finished_suite_ids = '{}'
     WHERE cursor_id = $1 AND part = $2 AND reader = $3 AND asks = coalesce($4, asks)`,
    [cursorId, part, reader, asks],
  );
  return rowCount === 1;
}

export function finishedSuitesOf({ finishedSuiteId, finishedSuiteIds = [] }: ReadRequest): string[] {
  return finishedSuiteId ? [finishedSuiteId, ...finishedSuiteIds] : finishedSuiteIds;
}
