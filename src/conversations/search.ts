import type { Queryable } from '../platform/postgres/database.js';
import type { FoundMessage } from './topic.js';
import { topicJson } from './topics.js';

/**
 * The newest messages that have every word, of which the last may be unfinished. Left out are hand-off notes,
 * which repeat the whole conversation.
 */
export async function searchMessages(db: Queryable, words: string, limit: number): Promise<FoundMessage[]> {
  const { rows } = await db.query<FoundMessage>(
    `WITH sought AS (SELECT regexp_replace(plainto_tsquery('simple', searchable($1))::text, '''$', ''':*')::tsquery AS query),
       matches AS MATERIALIZED (
         SELECT id, position FROM messages, sought
         WHERE to_tsvector('simple', searchable(text)) @@ query AND client_request_id NOT LIKE 'hand-off/%')
     SELECT ${topicJson} AS topic, newest.position::float8, coalesce(on_behalf_of, handle) AS author,
       ts_headline('simple', left(text, 20000), query, 'StartSel="", StopSel="", MinWords=12, MaxWords=24') AS excerpt,
       to_json(messages.created_at) #>> '{}' AS "createdAt"
     FROM sought, (SELECT * FROM matches ORDER BY position DESC LIMIT $2) newest JOIN messages USING (id)
       JOIN topics ON topics.id = topic_id JOIN accounts ON accounts.id = author_id
     ORDER BY newest.position DESC`,
    [words, limit],
  );
  return rows;
}
