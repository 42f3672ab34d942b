import type { Queryable } from '../platform/postgres/database.js';
import { isUnsettled } from '../store/session/sessions.js';

/** A workflow whose rows show work that it has yet to do. */
export type Unfinished = { id: string } & ({ kind: 'session' | 'subscription' } | { kind: 'turn'; topicId: string });

/** In order of `kind/id`, from after that key. */
export async function findUnfinished(db: Queryable, after: string, limit: number): Promise<Unfinished[]> {
  const { rows } = await db.query<Unfinished>(
    `SELECT * FROM (
       SELECT 'session' AS kind, session_id AS id, NULL::uuid AS "topicId" FROM linear_session_updates WHERE state = 'due'
       UNION SELECT 'session', id, NULL FROM linear_agent_sessions session
         WHERE id IN (SELECT session_id FROM linear_session_updates WHERE sent_at > now() - interval '7 days') AND ${isUnsettled}
       UNION SELECT 'subscription', id::text, NULL FROM agent_forge_subscriptions WHERE delivered_sequence < last_sequence
       UNION SELECT 'turn', id::text, topic_id FROM turns WHERE settled_at IS NULL
     ) unfinished WHERE kind || '/' || id > $1 ORDER BY kind || '/' || id LIMIT $2`,
    [after, limit],
  );
  return rows;
}
