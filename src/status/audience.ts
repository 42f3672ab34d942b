// Which origins are told of something.
import { prepared, type Queryable } from '../platform/postgres/database.js';
import { type Provider, providerIds } from '../providers/provider.js';

/**
 * The origin that hears of what nobody asked for: the latest on the topic's own issue, or else the latest of all. None,
 * or one. A stopped topic keeps quiet.
 */
export async function latestOriginIds(
  db: Queryable,
  topicId: string,
  among: readonly Provider[] = providerIds,
): Promise<string[]> {
  const { rows } = await db.query<{ id: string }>(
    `SELECT origin.id FROM origins origin JOIN topics ON topics.id = topic_id
     WHERE topic_id = $1 AND NOT is_stopped AND provider = ANY ($2)
     ORDER BY EXISTS (SELECT FROM issues WHERE id = issue_id AND issues.topic_id = $1) OR issue_id IS NULL DESC,
       origin.created_at DESC
     LIMIT 1`,
    [topicId, among],
  );
  return rows.map(({ id }) => id);
}

/** The origins that wait for the answer to the topic's unfinished items, or only to those of one agent's open turn. */
export async function waitingOriginIds(db: Queryable, topicId: string, leasedBy?: string): Promise<string[]> {
  const { rows } = await db.query<{ id: string }>(
    prepared(`SELECT DISTINCT unnest(linear_session_ids) AS id FROM inbox_items
     WHERE topic_id = $1 AND state IN ('pending', 'leased') AND ($2::uuid IS NULL OR (agent_id = $2 AND state = 'leased'))`),
    [topicId, leasedBy],
  );
  return rows.map(({ id }) => id);
}

/** Those that wait, or else the latest: what must reach a person always has somewhere to go. */
export async function waitingOrLatest(db: Queryable, topicId: string, waiting: string[]): Promise<string[]> {
  return waiting.length > 0 ? waiting : latestOriginIds(db, topicId);
}

export async function originsShown(db: Queryable, topicId: string, cause: string): Promise<string[]> {
  const { rows } = await db.query<{ id: string }>(
    'SELECT id FROM origins JOIN origin_updates ON session_id = id WHERE topic_id = $1 AND cause = $2',
    [topicId, cause],
  );
  return rows.map(({ id }) => id);
}

/** Whether any of the origins that `which` selects is read by the public. */
export function anyPublicOriginSql(which: string): string {
  return `EXISTS (SELECT FROM origins WHERE ${which} AND thread -> 'isPublic' = 'true')`;
}
