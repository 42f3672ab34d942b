// When the code host is asked whether topics' own pull requests can be merged. It sends no webhook for that.

import { arraySql, type Queryable, theRow, type Transaction } from '../platform/postgres/database.js';
import { allRows, known, type Statement } from '../platform/postgres/statement.js';
import type { ArtifactCursor } from '../providers/reader.js';
import { cursorColumns } from './cursors.js';
import { amongOpenSql, withOwnCursors } from './read-readiness.js';
import { checksAppearMs } from './readiness.js';

/** The waits before each look, while the host is still working it out. The first lets one merge's webhooks gather. */
export const lookWaitsSeconds = [2, 4, 8, 16, 32, 64, 128, 256];

const asked = `look_at = least(look_at, now() + interval '${lookWaitsSeconds[0]} seconds'), looks = 0, look_requests = look_requests + 1`;

/** Which open pull requests. With nothing, all. */
export type LookSubject =
  { cursorId: string } | { repoId: string; base: string } | { repoId: string; artifactId: string };

/** Returns their topics, by which the workflows that look are woken. */
export async function askForLooks(db: Queryable, subject?: LookSubject): Promise<string[]> {
  const { cursorId, repoId, base, artifactId }: Partial<Record<'cursorId' | 'repoId' | 'base' | 'artifactId', string>> =
    subject ?? {};
  const isSubject = `NOT refusal_reported AND ($1::uuid IS NULL OR cursor.id = $1) AND ($2::text IS NULL OR repo_id = $2)
    AND ($3::text IS NULL OR snapshot #>> '{fields,base}' = $3) AND ($4::text IS NULL OR artifact_id = $4)`;
  const { rows } = await db.query<{ topicId: string }>(
    `UPDATE topic_pull_requests SET ${asked} WHERE (topic_id, cursor_id) IN (
       SELECT topic_id, cursor_id FROM ${withOwnCursors}
       WHERE ${amongOpenSql(isSubject)}
       ORDER BY topic_id, cursor_id FOR NO KEY UPDATE OF own)
     RETURNING topic_id AS "topicId"`,
    [cursorId, repoId, base, artifactId],
  );
  return rows.map(({ topicId }) => topicId);
}

/** Notes when a locked cursor's head was first seen. */
export async function noteHead(tx: Transaction, { id, snapshot }: ArtifactCursor): Promise<void> {
  await tx.query(
    `UPDATE topic_pull_requests SET head_sha = $2, head_seen_at = now() WHERE cursor_id = $1 AND head_sha IS DISTINCT FROM $2`,
    [id, snapshot.fields.head],
  );
}

export interface DueLook {
  cursor: ArtifactCursor;
  looks: number;
  requests: number;
  /** What happened in the merge queue before a topic had it is no news. */
  ownedSinceMs: number;
  /** Until its head is no longer new. */
  newHeadMs: number;
}

/** The repository's pull requests that are due, and a ticket for a read that begins now. */
export async function beginLooks(db: Queryable, repoId: string): Promise<{ due: DueLook[]; ticket: number }> {
  const { rows } = await db.query<ArtifactCursor & Omit<DueLook, 'cursor'>>(
    `SELECT ${cursorColumns}, own.* FROM forge_artifact_cursors cursor, LATERAL (
       SELECT min(looks) AS looks, sum(look_requests)::int AS requests,
         (extract(epoch FROM min(created_at)) * 1000)::float8 AS "ownedSinceMs",
         (extract(epoch FROM greatest(max(head_seen_at) + interval '${checksAppearMs} milliseconds', now()) - now()) * 1000)::float8 AS "newHeadMs"
       FROM topic_pull_requests WHERE cursor_id = cursor.id HAVING min(look_at) <= now() + interval '1 second') own
     WHERE repo_id = $1 AND id = ANY (ARRAY(SELECT cursor_id FROM topic_pull_requests WHERE look_at IS NOT NULL))`,
    [repoId],
  );
  const { ticket } = theRow(
    await db.query<{ ticket: number }>(`SELECT nextval('forge_read_tickets')::float8 AS ticket`),
  );
  const due = rows.map(({ looks, requests, ownedSinceMs, newHeadMs, ...cursor }) => ({
    cursor,
    looks,
    requests,
    ownedSinceMs,
    newHeadMs,
  }));
  return { due, ticket };
}

/** Sets when it is next looked at, if ever. That is left alone if another look has been asked for meanwhile. */
export async function endLook(
  db: Queryable,
  { cursor, requests }: DueLook,
  againInMs: number | undefined,
): Promise<void> {
  await db.query(
    `UPDATE topic_pull_requests SET looks = looks + 1, look_at = now() + $3 * interval '1 millisecond'
     WHERE cursor_id = $1 AND (SELECT sum(look_requests) FROM topic_pull_requests WHERE cursor_id = $1) = $2`,
    [cursor.id, requests, againInMs],
  );
}

/** Null if no look is to come. */
export async function nextLookInMs(db: Queryable, repoId: string): Promise<number | null> {
  const result = await db.query<{ ms: number | null }>(
    `SELECT ceil(extract(epoch FROM min(look_at) - now()) * 1000)::float8 AS ms FROM ${withOwnCursors}
     WHERE repo_id = $1 AND look_at IS NOT NULL`,
    [repoId],
  );
  const { ms } = theRow(result);
  return ms === null ? null : Math.max(ms, 0);
}

/** The repositories in which a pull request of one of these topics is to be looked at. */
export function selectRepositoriesToLookAt(topicIds: string[]): Statement<{ id: string; name: string }[]> {
  if (topicIds.length === 0) return known([]);
  return allRows(
    `SELECT repo_id AS id, min(repo) AS name FROM ${withOwnCursors}
     WHERE topic_id = ANY (${arraySql(1, 'uuid')}) AND look_at IS NOT NULL GROUP BY repo_id`,
    [topicIds],
  );
}
