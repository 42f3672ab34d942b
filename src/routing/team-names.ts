import type { Queryable } from '../platform/postgres/database.js';

/** The keys of those of the tracker's teams that a rule or a watched issue has named. */
export async function findTeamKeys(db: Queryable, teamIds: string[]): Promise<string[]> {
  if (teamIds.length === 0) return [];
  const { rows } = await db.query<{ key: string }>(
    `SELECT name AS key FROM routing_rules WHERE kind = 'team' AND linear_ids && $1
     UNION SELECT repo FROM forge_artifact_cursors WHERE snapshot #>> '{fields,team,id}' = ANY ($1) ORDER BY key`,
    [teamIds],
  );
  return rows.map(({ key }) => key);
}
