import type { Thread } from '../../domain/session/event.js';
import type { SessionStanding } from '../../domain/session/status.js';
import { prepared, type Queryable, theRow } from '../../platform/postgres/database.js';

export interface SessionRow extends SessionStanding {
  issueId: string | null;
  thread: Thread | null;
  topic: { id: string; channelId: string } | null;
  /** By the database's clock. */
  now: string;
}

const msSince = (column: string): string => `extract(epoch FROM clock_timestamp() - ${column}) * 1000`;

/** One statement, so that it sees a turn's end and its response together or not at all. */
export async function readStanding(db: Queryable, sessionId: string): Promise<SessionRow> {
  const result = await db.query<SessionRow>(
    prepared(`WITH updates AS NOT MATERIALIZED (SELECT * FROM linear_session_updates WHERE session_id = $1)
     SELECT issue_id AS "issueId", thread, thread IS NOT NULL AS "isThread", clock_timestamp()::text AS now,
       (SELECT json_build_object('id', id, 'channelId', channel_id) FROM topics WHERE id = session.topic_id) AS topic,
       (SELECT coalesce(json_agg(json_build_object('cause', cause, 'kind', kind, 'body', body, 'detail', detail,
           'hasFailed', has_failed, 'sentMsAgo', ${msSince('sent_at')}, 'overtaken', EXISTS (
             SELECT FROM updates later WHERE later.position > due.position AND later.kind IN ('response', 'error')
               AND later.state <> 'skipped')) ORDER BY position), '[]')
         FROM updates due WHERE state = 'due') AS due,
       (SELECT json_build_object('cause', cause, 'kind', CASE WHEN state = 'sent' THEN kind ELSE 'unsure' END,
           'msAgo', ${msSince('sent_at')}) FROM updates
         WHERE sent_at IS NOT NULL AND state <> 'due' AND kind NOT IN ('link', 'plan', 'start_issue')
         ORDER BY sent_at DESC LIMIT 1) AS last,
       (SELECT json_build_object('agent', handle, 'turnId', turns.id)
         FROM inbox_items item JOIN accounts ON accounts.id = item.agent_id
           JOIN topics ON topics.id = item.topic_id AND NOT is_stopped
           LEFT JOIN turns ON turns.id = turn_id AND turns.state = 'open' AND item.state = 'leased'
         WHERE item.topic_id = session.topic_id AND item.state IN ('pending', 'leased') AND $1 = ANY (linear_session_ids)
           AND (NOT is_at_cap OR item.state = 'leased' OR caused_by = 'person')
         ORDER BY turns.id LIMIT 1) AS work,
       ARRAY(SELECT id::text FROM asks WHERE topic_id = session.topic_id AND state = 'open') AS "openAskIds",
       (SELECT json_build_object('cause', cause, 'kind', kind, 'body', body, 'detail', detail)
         FROM asks JOIN updates ON cause = 'ask/' || asks.id
         WHERE asks.topic_id = session.topic_id AND asks.state = 'open' AND updates.state = 'sent' LIMIT 1) AS "shownAsk"
     FROM linear_agent_sessions session WHERE id = $1`),
    [sessionId],
  );
  return theRow(result);
}
