import { type Queryable, theRow } from '../platform/postgres/database.js';
import { readPage } from '../platform/postgres/pages.js';
import { sweepsKey, wakeUp } from '../platform/postgres/wake-ups.js';
import type { Page, PageRequest } from '../platform/shared/lists.js';
import { shorten, storable } from '../platform/text.js';
import type { Provider } from '../providers/provider.js';
import type { Cursor } from '../providers/reader.js';
import { cursorColumns } from './cursors.js';
import { isOpenSql } from './read-readiness.js';
import { type Finding, type Findings, findingsKept, type Sweep, type SweepCounts } from './sweep.js';

const sweepColumns = `id::float8, to_json(started_at) #>> '{}' AS "startedAt", to_json(ended_at) #>> '{}' AS "endedAt",
  total, targets, requests, not_modified AS "notModified", diffs, catch_ups AS "catchUps", recovered, failures, cut_short AS "cutShort",
  healed, failed`;

/** All that `sweepable` can be true of, each found by an index. Years of merged pull requests are then not read. */
const candidates = `SELECT id FROM forge_artifact_cursors
    WHERE ${isOpenSql} OR closed_at > now() - interval '7 days' OR closed_at IS NULL
  UNION SELECT cursor_id FROM agent_forge_subscriptions WHERE delivered_revision IS NULL OR wants_replay`;

/**
 * What was deleted or transferred never comes back. A topic's own pull request that nobody subscribes to is read only
 * to learn of its end. What has been closed for a week is left to webhooks, unless a subscriber awaits its first read.
 */
const sweepable = `cursor.id = ANY (ARRAY(${candidates})) AND provider = ANY ($2)
  AND coalesce(snapshot #>> '{fields,state,gone}', '') NOT IN ('deleted', 'transferred')
  AND (EXISTS (SELECT FROM agent_forge_subscriptions WHERE cursor_id = cursor.id
      AND (closed_at IS NULL OR closed_at > now() - interval '7 days' OR delivered_revision IS NULL OR wants_replay) OFFSET 0)
    OR (${isOpenSql} AND NOT refusal_reported))`;

/** So that a small installation, or one whose sweeps are often asked for, catches up at once. */
const fullReadsAtLeast = 50;

/**
 * Its rotating read takes the share of a day that has passed since the last sweep, and all that is a day old. After
 * downtime that is everything, so it takes at most twice the usual share, and leaves the rest to later sweeps.
 */
export async function beginSweep(
  db: Queryable,
  runId: string,
  providers: Provider[],
  everyMinutes: number,
): Promise<number> {
  const result = await db.query<{ id: number }>(
    `WITH targets AS (SELECT read_at FROM forge_artifact_cursors cursor WHERE ${sweepable}),
       share AS (SELECT coalesce(extract(epoch FROM now() - max(started_at)) / 86400, 0) AS of_day FROM sweeps),
       rotated AS (
         SELECT read_at FROM targets ORDER BY read_at LIMIT (SELECT round(count(*) * max(of_day)) FROM targets, share)),
       rotation AS (SELECT greatest(now() - interval '1 day', max(read_at)) AS through FROM rotated)
     INSERT INTO sweeps (run_id, total, rotate_through, full_reads_left)
     SELECT $1, count(*), (TABLE rotation),
       least(count(*) FILTER (WHERE read_at <= (TABLE rotation)), greatest(${fullReadsAtLeast}, ceil(count(*) * 2 * $3 / 1440.0)))
     FROM targets
     ON CONFLICT (run_id) DO UPDATE SET run_id = $1 RETURNING id::float8`,
    [runId, providers, everyMinutes],
  );
  await wakeUp(db, sweepsKey);
  return theRow(result).id;
}

/** `due`: it is read whatever its fingerprint says. With `isChecked`, the sweep has found it unchanged already. */
export type SweepTarget = Cursor & { due: boolean; isChecked?: true };

const isNotCutShort = `NOT (SELECT cut_short FROM sweeps WHERE id = $1)
  ?| ARRAY[provider, provider || '/' || lower(split_part(repo, '/', 1))]`;

/** What is closed goes with what is open once this many sweeps have been cut short before they reached it. */
const sweepsOfPatience = 48;

/** Of those that the sweep has yet to check, what is open comes first, and then what was least recently read. */
export async function nextTargets(
  db: Queryable,
  sweepId: number,
  providers: Provider[],
  limit: number,
): Promise<SweepTarget[]> {
  const { rows } = await db.query<SweepTarget>(
    `SELECT ${cursorColumns}, EXISTS (
         SELECT FROM agent_forge_subscriptions WHERE cursor_id = cursor.id AND (delivered_revision IS NULL OR wants_replay)) AS due
     FROM forge_artifact_cursors cursor
     WHERE last_sweep_id < $1 AND ${sweepable} AND ${isNotCutShort}
     ORDER BY closed_at IS NOT NULL AND last_sweep_id > $1 - ${sweepsOfPatience}, read_at LIMIT $3`,
    [sweepId, providers, limit],
  );
  return rows;
}

/** The next of the rotating read, which begins when all the targets have been checked. */
export async function nextFullReads(
  db: Queryable,
  sweepId: number,
  providers: Provider[],
  limit: number,
): Promise<SweepTarget[]> {
  const { rows } = await db.query<SweepTarget>(
    `SELECT ${cursorColumns}, true AS due, true AS "isChecked" FROM forge_artifact_cursors cursor
     WHERE read_at <= (SELECT rotate_through FROM sweeps WHERE id = $1) AND ${sweepable} AND ${isNotCutShort}
     ORDER BY read_at LIMIT (SELECT least(greatest(full_reads_left, 0), $3) FROM sweeps WHERE id = $1)`,
    [sweepId, providers, limit],
  );
  return rows;
}

export async function countFullRead(db: Queryable, sweepId: number): Promise<void> {
  await db.query('UPDATE sweeps SET full_reads_left = full_reads_left - 1 WHERE id = $1', [sweepId]);
}

export async function markSwept(db: Queryable, sweepId: number, cursorIds: string[], failed = false): Promise<void> {
  await db.query(
    `UPDATE forge_artifact_cursors SET last_sweep_id = $1, read_at = CASE WHEN $3 THEN now() ELSE read_at END,
       pulse = CASE WHEN NOT $3 THEN pulse END
     WHERE id = ANY ($2)`,
    [sweepId, cursorIds, failed],
  );
}

const asJson = (findings: Finding[] = []): string =>
  JSON.stringify(findings.map(({ subject, detail }) => ({ subject, detail: storable(shorten(detail, 500)) })));

const firstOf = (findings: string): string => `jsonb_path_query_array(${findings}, '$[0 to ${findingsKept - 1}]')`;

export async function addToSweep(
  db: Queryable,
  id: number,
  counts: Partial<Omit<SweepCounts, 'recovered'> & Findings>,
): Promise<void> {
  const { targets = 0, requests = 0, notModified = 0, diffs = 0, catchUps = 0, failures = 0 } = counts;
  await db.query(
    `UPDATE sweeps SET targets = targets + $2, requests = requests + $3, not_modified = not_modified + $4,
       diffs = diffs + $5, catch_ups = catch_ups + $6, failures = failures + $7,
       healed = ${firstOf('healed || $8')}, failed = ${firstOf('failed || $9')}
     WHERE id = $1`,
    [id, targets, requests, notModified, diffs, catchUps, failures, asJson(counts.healed), asJson(counts.failed)],
  );
}

/** One that the sweep has named already counts once, since requests that go side by side fail together. */
export async function addFailure(db: Queryable, id: number, subject: string, cause: string): Promise<void> {
  await db.query(
    `UPDATE sweeps SET failures = failures + 1, failed = ${firstOf('failed || $2')} WHERE id = $1 AND NOT failed @> $2`,
    [id, asJson([{ subject, detail: cause }])],
  );
}

/** Returns false if the workflow run `runId` has been counted already. `summaries` are those of the deliveries. */
export async function addRecovered(
  db: Queryable,
  id: number,
  runId: string,
  count: number,
  summaries: string[],
): Promise<boolean> {
  const healed = summaries.map((subject) => ({ subject, detail: 'Its webhook never came.' }));
  const { rowCount } = await db.query(
    `UPDATE sweeps SET recovered = recovered + $3, healed = ${firstOf('healed || $4')}, counted_runs = counted_runs || $2::text
     WHERE id = $1 AND $2 <> ALL (counted_runs)`,
    [id, runId, count, asJson(healed)],
  );
  return rowCount === 1;
}

/** `left` is a provider, or a bucket as `rateLimitBucketOf` names it. */
export async function cutSweepShort(db: Queryable, id: number, left: string, reason: string): Promise<void> {
  await db.query('UPDATE sweeps SET cut_short = cut_short || $2 WHERE id = $1', [id, { [left]: reason }]);
}

export async function endSweep(db: Queryable, id: number): Promise<Sweep> {
  const query = `UPDATE sweeps SET ended_at = coalesce(ended_at, now()) WHERE id = $1 RETURNING ${sweepColumns}`;
  const sweep = theRow(await db.query<Sweep>(query, [id]));
  await wakeUp(db, sweepsKey);
  return sweep;
}

/** Newest first. */
export function listSweeps(db: Queryable, page: PageRequest): Promise<Page<Sweep>> {
  return readPage(
    db,
    { by: ['sweeps.id'], descending: true },
    page,
    [],
    ({ key, rest }) => `SELECT ${key}, ${sweepColumns} FROM sweeps WHERE true ${rest}`,
  );
}

export async function recentSweeps(db: Queryable, limit: number): Promise<Sweep[]> {
  return (await listSweeps(db, { limit })).items;
}
