import type { Queryable } from '../platform/postgres/database.js';
import { isUnsettled } from '../status/origins.js';

/** A workflow whose rows show work that it has yet to do. */
export type Unfinished = { id: string } & (
  { kind: 'origin' | 'subscription' | 'agent' } | { kind: 'turn'; topicId: string }
);

/** In order of `kind/id`, from after that key. */
export async function findUnfinished(db: Queryable, after: string, limit: number): Promise<Unfinished[]> {
  const { rows } = await db.query<Unfinished>(
    `SELECT * FROM (
       SELECT 'origin' AS kind, session_id AS id, NULL::uuid AS "topicId" FROM origin_updates WHERE state = 'due'
       UNION SELECT 'origin', id, NULL FROM origins origin
         WHERE id IN (SELECT session_id FROM origin_updates WHERE sent_at > now() - interval '7 days') AND ${isUnsettled}
       UNION SELECT 'subscription', id::text, NULL FROM agent_forge_subscriptions WHERE delivered_sequence < last_sequence
       UNION SELECT 'agent', agent_id::text, NULL FROM waits WHERE next_try_at IS NOT NULL OR alert_at IS NOT NULL OR NOT is_told
       UNION SELECT 'turn', id::text, topic_id FROM turns WHERE settled_at IS NULL
     ) unfinished WHERE kind || '/' || id > $1 ORDER BY kind || '/' || id LIMIT $2`,
    [after, limit],
  );
  return rows;
}
