import type { Queryable } from '../platform/postgres/database.js';
import { codeProvider, providerIds } from '../providers/provider.js';
import type { TracedItem, TracedUpdate } from './timeline.js';
import type { Work } from './work.js';

/** The inbox items of these messages and notifications, and of the hand-off notes that carried them on. */
export async function traceItems(
  db: Queryable,
  messageIds: string[],
  notificationIds: string[],
): Promise<TracedItem[]> {
  const handleOf = (id: string): string => `(SELECT handle FROM accounts WHERE id = ${id})`;
  const { rows } = await db.query<TracedItem>(
    `WITH RECURSIVE traced AS (
       SELECT * FROM inbox_items WHERE message_id = ANY ($1) OR notification_id = ANY ($2)
       UNION SELECT note.* FROM traced JOIN inbox_items note ON note.message_id = traced.carried_by)
     SELECT ${handleOf('item.agent_id')} AS agent, topic_id AS "topicId", name AS topic, state,
       to_json(item.created_at) #>> '{}' AS "createdAt",
       ARRAY(
         SELECT json_build_object('id', turns.id, 'agent', ${handleOf('turns.agent_id')}, 'state', turns.state,
           'error', left(error, 2000), 'deferral', deferral, 'startedAt', greatest(started_at, item.created_at), 'endedAt', ended_at)
         FROM turns WHERE turns.id = ANY (item.turn_id || ARRAY(SELECT turn_id FROM inbox_item_events WHERE item_id = item.id))
         ORDER BY started_at) AS turns,
       ARRAY(
         SELECT json_build_object('at', happened_at, 'from', old_state, 'to', new_state, 'turnId', event.turn_id,
           'fromAgent', ${handleOf('old_agent_id')}, 'agent', ${handleOf('new_agent_id')})
         FROM inbox_item_events event WHERE item_id = item.id ORDER BY event.position) AS events
     FROM traced item JOIN topics ON topics.id = topic_id ORDER BY position LIMIT 20`,
    [messageIds, notificationIds],
  );
  return rows;
}

/** What origins were told of how these items' turns ended. */
export async function traceUpdates(db: Queryable, items: TracedItem[]): Promise<TracedUpdate[]> {
  const { rows } = await db.query<TracedUpdate>(
    `SELECT provider, kind, state, to_json(coalesce(sent_at, told.created_at)) #>> '{}' AS at, refusal,
       to_json(refused_at) #>> '{}' AS "refusedAt"
     FROM origins JOIN origin_updates told ON session_id = origins.id
     WHERE topic_id = ANY ($1) AND cause = ANY ($2) AND state <> 'skipped' ORDER BY position`,
    [
      items.map(({ topicId }) => topicId),
      items.flatMap(({ turns }) => turns.flatMap(({ id }) => [`turn/${id}`, `parked/${id}`])),
    ],
  );
  return rows;
}

export async function messagesOfPrompt(db: Queryable, promptKey: string): Promise<string[]> {
  const { rows } = await db.query<{ id: string }>(
    `SELECT id FROM messages WHERE client_request_id = $1 AND author_id IN (SELECT id FROM accounts WHERE kind = 'system')`,
    [promptKey],
  );
  return rows.map(({ id }) => id);
}

/** The notifications about an artifact or repository that were made while a delivery ran. */
export async function notificationsDuring(db: Queryable, { subject, startedAt, endedAt }: Work): Promise<string[]> {
  const { rows } = await db.query<{ id: string }>(
    `SELECT id FROM forge_notifications WHERE created_at BETWEEN $2 AND $3
       AND $1 IN (content ->> 'repo', concat(content ->> 'repo', '#', content ->> 'number'), concat(content ->> 'repo', '-', content ->> 'number'))`,
    [subject, startedAt, endedAt],
  );
  return rows.map(({ id }) => id);
}

/**
 * The names under which deliveries about `name` are filed: in its true letter case, under each name that it has had,
 * and an issue's pull requests too.
 */
export async function relatedSubjects(db: Queryable, name: string): Promise<string[]> {
  const cursorName = `repo || CASE provider WHEN $2 THEN '#' ELSE '-' END || number`;
  const { rows } = await db.query<{ subject: string }>(
    `WITH named AS (
         SELECT artifact_id AS id FROM former_names WHERE lower(name) = lower($1)
         UNION SELECT id FROM issues WHERE lower(identifier) = lower($1)
         UNION SELECT artifact_id FROM forge_artifact_cursors
           WHERE lower(repo) = lower(substring($1 FROM '^(.*)[#-]')) AND number = substring($1 FROM '[#-](\\d{1,9})$')::int
             AND lower(${cursorName}) = lower($1)),
       related AS (
         TABLE named UNION SELECT artifact_id FROM forge_artifact_cursors WHERE id = ANY (ARRAY(
           SELECT cursor_id FROM topic_pull_requests JOIN issues USING (topic_id) WHERE issues.id = ANY (ARRAY(TABLE named)))))
     SELECT name AS subject FROM former_names WHERE artifact_id = ANY (ARRAY(TABLE related))
     UNION SELECT identifier FROM issues WHERE id = ANY (ARRAY(TABLE related)) AND identifier IS NOT NULL
     UNION SELECT ${cursorName} FROM forge_artifact_cursors
       WHERE provider = ANY ($3) AND artifact_id = ANY (ARRAY(TABLE related)) AND number IS NOT NULL
     UNION (SELECT repo FROM forge_artifact_cursors WHERE lower(repo) = lower($1) ORDER BY number DESC NULLS FIRST LIMIT 1)
     UNION SELECT $1`,
    [name, codeProvider, providerIds],
  );
  return rows.map(({ subject }) => subject);
}
