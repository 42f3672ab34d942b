import type { Queryable } from '../platform/postgres/database.js';
import type { ArtifactCursor, Wanted } from '../providers/reader.js';
import { cursorColumns, wantsReplaySql } from './cursors.js';

/** The artifact that was last known by this name, if the agent subscribes to it and has had its first read. */
export async function findWatched(
  db: Queryable,
  agentId: string,
  { provider, repo, number, kind }: Wanted & { scope: 'artifact' },
): Promise<ArtifactCursor | undefined> {
  const { rows } = await db.query<ArtifactCursor>(
    `SELECT ${cursorColumns} FROM forge_artifact_cursors cursor
     WHERE provider = $2 AND lower(repo) = lower($3) AND number = $4 AND kind = coalesce($5, kind)
       AND EXISTS (SELECT FROM agent_forge_subscriptions
         WHERE cursor_id = cursor.id AND agent_id = $1 AND delivered_revision IS NOT NULL AND NOT ${wantsReplaySql})
     ORDER BY read_at DESC LIMIT 1`,
    [agentId, provider, repo, number, kind],
  );
  return rows[0];
}
