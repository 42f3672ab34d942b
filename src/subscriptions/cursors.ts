import { arraySql, prepared, type Queryable, theRow, type Transaction } from '../platform/postgres/database.js';
import { type Statement, write } from '../platform/postgres/statement.js';
import type { ArtifactKind } from '../providers/artifact.js';
import { containerRevision, type Member } from '../providers/container.js';
import type { ForgeEvent } from '../providers/forge-event.js';
import { type Provider, providerIds } from '../providers/provider.js';
import type { ContainerCursor, Cursor, Target } from '../providers/reader.js';
import { revisionOf } from '../providers/snapshot.js';

export const cursorColumns = `id, provider, scope, kind, artifact_id AS "artifactId", repo_id AS "repoId",
  node_id AS "nodeId", repo, number, snapshot, revision, etags, pulse AS fingerprint`;

/** SQL over `agent_forge_subscriptions`. Earlier releases said so only by a link that had not started. */
export const wantsReplaySql = '(wants_replay OR (is_linked AND delivered_revision IS NULL))';

/** By its row's ID, or as a webhook knows it. */
export type CursorKey =
  string | { provider: Provider; scope: Cursor['scope']; artifactId: string; kind?: ArtifactKind };

/** The row stays locked, so the last unsubscribe cannot remove it before this transaction's subscription is in. */
export async function getOrCreateCursor(tx: Transaction, target: Target): Promise<string> {
  const { provider, scope, kind, artifactId, repoId, nodeId, repo, number, snapshot } = target;
  const revision = target.scope === 'artifact' ? revisionOf(target.snapshot) : containerRevision(target.snapshot);
  const result = await tx.query<{ id: string }>(
    `INSERT INTO forge_artifact_cursors (provider, scope, kind, artifact_id, repo_id, node_id, repo, number, snapshot, revision)
     VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)
     ON CONFLICT (provider, artifact_id, scope, kind) DO UPDATE SET repo = $7, number = $8 RETURNING id`,
    [provider, scope, kind, artifactId, repoId, nodeId, repo, number, snapshot, revision],
  );
  return theRow(result).id;
}

export async function lockCursor(tx: Transaction, key: CursorKey): Promise<Cursor | undefined> {
  const [where, values] =
    typeof key === 'string'
      ? ['id = $1', [key]]
      : [
          'provider = $1 AND artifact_id = $2 AND scope = $3 AND kind = coalesce($4, kind)',
          [key.provider, key.artifactId, key.scope, key.kind],
        ];
  const query = `SELECT ${cursorColumns} FROM forge_artifact_cursors WHERE ${where} FOR NO KEY UPDATE`;
  return (await tx.query<Cursor>(prepared(query), values)).rows[0];
}

/**
 * The cursor as it stands, with the ticket of a read that begins now. With `replays`, a linked subscription waits to
 * be told of all that has been said so far, which a 304 would hide.
 */
export async function beginRead(
  db: Queryable,
  id: string,
): Promise<{ cursor: Cursor; ticket: number; replays: boolean } | undefined> {
  const { rows } = await db.query<Cursor & { ticket: number; replays: boolean }>(
    `SELECT ${cursorColumns}, nextval('forge_read_tickets')::float8 AS ticket, EXISTS (
         SELECT FROM agent_forge_subscriptions WHERE cursor_id = $1 AND ${wantsReplaySql}) AS replays
     FROM forge_artifact_cursors WHERE id = $1`,
    [id],
  );
  return rows[0] && { cursor: rows[0], ticket: rows[0].ticket, replays: rows[0].replays };
}

export async function hasCursor(db: Queryable, provider: Provider, artifactId: string): Promise<boolean> {
  const query = 'SELECT FROM forge_artifact_cursors WHERE provider = $1 AND artifact_id = $2 LIMIT 1';
  return (await db.query(query, [provider, artifactId])).rowCount === 1;
}

export function saveCursor(cursor: Cursor, wasRead: boolean): Statement<void> {
  const { id, repo, number, snapshot, revision, etags, fingerprint } = cursor;
  return write(
    `UPDATE forge_artifact_cursors SET repo = $2, number = $3, snapshot = $4::jsonb, revision = $5, etags = $6, pulse = $7,
       read_at = CASE WHEN $8 THEN clock_timestamp() ELSE read_at END,
       refused_since = CASE WHEN NOT $8 THEN refused_since END, refusal_reported = refusal_reported AND NOT $8,
       opened_at = coalesce(to_timestamp(($4::jsonb ->> 'openedAt')::float8 / 1000), opened_at),
       closed_at = CASE WHEN $4::jsonb #>> '{fields,state,state}' <> 'open' THEN coalesce(
         CASE WHEN snapshot #> '{fields,state,state}' = $4::jsonb #> '{fields,state,state}' THEN closed_at END,
         to_timestamp(coalesce($4::jsonb ->> 'closedAt', $4::jsonb #>> '{times,state}')::float8 / 1000)) END
     WHERE id = $1`,
    [id, repo, number, snapshot, revision, etags, fingerprint, wasRead],
  );
}

/** A code host cannot say which pull requests a commit heads when they come from forks, so our snapshots do. */
export async function findCursorsAtHead(db: Queryable, repoId: string, headSha: string): Promise<string[]> {
  const { rows } = await db.query<{ id: string }>(
    `SELECT id FROM forge_artifact_cursors WHERE repo_id = $1 AND snapshot #>> '{fields,head}' = $2`,
    [repoId, headSha],
  );
  return rows.map(({ id }) => id);
}

/** Whether anyone watches the event's repository or, if it has none, its issue or project. */
export async function areWatched(
  db: Queryable,
  events: readonly Pick<ForgeEvent, 'repoId' | 'artifact' | 'arrival'>[],
): Promise<boolean[]> {
  const keys = events.map(({ repoId, artifact, arrival }) =>
    repoId ? [repoId] : [artifact?.id, arrival?.containerId],
  );
  const { rows } = await db.query<{ key?: string }>(
    prepared(`SELECT key FROM unnest(${arraySql(1, 'text')}) key
     WHERE (SELECT true FROM forge_artifact_cursors WHERE repo_id = key UNION ALL
       SELECT true FROM registered_branches WHERE repo_id = key UNION ALL
       SELECT true FROM forge_artifact_cursors WHERE provider = ANY (${arraySql(2, 'text')}) AND artifact_id = key LIMIT 1)`),
    [[...new Set(keys.flat())], providerIds],
  );
  const watched = new Set(rows.map(({ key }) => key));
  return keys.map((own) => own.some((key) => watched.has(key)));
}

export async function hasCursors(db: Queryable, provider: Provider): Promise<boolean> {
  return (await db.query('SELECT FROM forge_artifact_cursors WHERE provider = $1 LIMIT 1', [provider])).rowCount === 1;
}

/** Those that the container has not announced, and did not hold before its first subscriber. */
export async function unknownMembers(
  db: Queryable,
  { id, snapshot }: ContainerCursor,
  members: Member[],
): Promise<Member[]> {
  const { rows } = await db.query<{ id: string }>(
    'SELECT artifact_id AS id FROM forge_container_members WHERE cursor_id = $1 AND artifact_id = ANY ($2)',
    [id, members.map(({ artifactId }) => artifactId)],
  );
  const known = new Set(rows.map((row) => row.id));
  return members.filter(
    ({ artifactId, address }) => !known.has(artifactId) && address.number > (snapshot.oldThrough ?? 0),
  );
}
