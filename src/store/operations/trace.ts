import { systemAccounts } from '../../accounts/account.js';
import type { TracedItem, TracedUpdate } from '../../domain/timeline.js';
import type { Queryable } from '../../platform/postgres/database.js';

/** The inbox items of a Linear prompt, or of notifications. */
export async function traceItems(
  db: Queryable,
  { promptKey, notificationIds }: { promptKey?: string; notificationIds: string[] },
): Promise<TracedItem[]> {
  const { rows } = await db.query<TracedItem>(
    `SELECT handle AS agent, topic_id AS "topicId", name AS topic, state, to_json(item.created_at) #>> '{}' AS "createdAt",
       (SELECT json_build_object('id', id, 'state', state, 'error', left(error, 2000), 'startedAt', started_at, 'endedAt', ended_at)
         FROM turns WHERE id = turn_id) AS turn
     FROM inbox_items item JOIN accounts ON accounts.id = agent_id JOIN topics ON topics.id = topic_id
     WHERE notification_id = ANY ($3)
       OR message_id = (SELECT id FROM messages WHERE author_id = $1 AND client_request_id = $2)
     ORDER BY position LIMIT 20`,
    [systemAccounts.linear.id, promptKey, notificationIds],
  );
  return rows;
}

/** What Linear was told of how these items' turns ended. */
export async function traceUpdates(db: Queryable, items: TracedItem[]): Promise<TracedUpdate[]> {
  const { rows } = await db.query<TracedUpdate>(
    `SELECT kind, state, to_json(coalesce(sent_at, told.created_at)) #>> '{}' AS at
     FROM linear_agent_sessions session JOIN linear_session_updates told ON session_id = session.id
     WHERE topic_id = ANY ($1) AND cause = ANY ($2) AND state <> 'skipped' ORDER BY position`,
    [
      items.map(({ topicId }) => topicId),
      items.flatMap(({ turn }) => (turn ? [`turn/${turn.id}`, `parked/${turn.id}`] : [])),
    ],
  );
  return rows;
}

/** The names under which deliveries about `name` are filed: in its true letter case, and an issue's pull requests too. */
export async function relatedSubjects(db: Queryable, name: string): Promise<string[]> {
  const { rows } = await db.query<{ subject: string }>(
    `SELECT repo || '#' || number AS subject FROM forge_artifact_cursors
     WHERE provider = 'github' AND number IS NOT NULL AND (lower(repo || '#' || number) = lower($1) OR id IN (
       SELECT cursor_id FROM agent_forge_subscriptions JOIN linear_issues USING (topic_id) WHERE is_linked AND identifier = $1))
     UNION SELECT repo FROM forge_artifact_cursors WHERE lower(repo) = lower($1)
     UNION SELECT $1`,
    [name],
  );
  return rows.map(({ subject }) => subject);
}

/** Makes what Linear refused due again. */
export async function requeueRefusedUpdates(db: Queryable, sessionId: string): Promise<void> {
  await db.query(`UPDATE linear_session_updates SET state = 'due' WHERE session_id = $1 AND state = 'refused'`, [
    sessionId,
  ]);
}
