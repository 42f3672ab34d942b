import type { Queryable } from '../platform/postgres/database.js';
import { excerptOf } from '../platform/shared/search.js';
import { shorten } from '../platform/text.js';
import type { FoundMessage } from './topic.js';
import { topicTitleSql } from './topic-title.js';
import { topicJson } from './topics.js';

/**
 * The newest messages that have every word, of which the last may be unfinished. Left out are hand-off notes,
 * which repeat the whole conversation.
 */
export async function searchMessages(db: Queryable, words: string, limit: number): Promise<FoundMessage[]> {
  const { rows } = await db.query<FoundMessage>(
    `WITH sought AS (SELECT regexp_replace(plainto_tsquery('simple', folded(searchable($1)))::text, '''$', ''':*')::tsquery AS query),
       matches AS MATERIALIZED (
         SELECT id, position FROM messages, sought
         WHERE to_tsvector('simple', folded(searchable(text))) @@ query AND client_request_id NOT LIKE 'hand-off/%')
     SELECT ${topicJson} AS topic, newest.position::float8, coalesce(on_behalf_of, handle) AS author,
       left(text, 20000) AS excerpt,
       to_json(messages.created_at) #>> '{}' AS "createdAt"
     FROM (SELECT * FROM matches ORDER BY position DESC LIMIT $2) newest JOIN messages USING (id)
       JOIN topics ON topics.id = topic_id JOIN accounts ON accounts.id = author_id
     ORDER BY newest.position DESC`,
    [words, limit],
  );
  return rows.map((row) => ({ ...row, excerpt: shorten(excerptOf(row.excerpt, words), 500) }));
}

const wordsOf = (search: string): string => `regexp_split_to_array(folded(${search}), '\\s+')`;

/**
 * SQL over `topics`, with its channel and that channel's account. Each word is part of its name, its title or its
 * issue's identifier, or begins its `@agent` or `#channel`.
 */
export function topicMatchesSql(search: string): string {
  const text = `concat_ws(' ', topics.name, ${topicTitleSql}, (SELECT identifier FROM issues WHERE topic_id = topics.id))`;
  return `(SELECT bool_and(strpos(folded(${text}), word) > 0
      OR starts_with('@' || handle, word) OR starts_with('#' || channels.name, word))
    FROM unnest(${wordsOf(search)}) word)`;
}

/** SQL over `topics`. The name that was typed comes before the names that only hold it, as ENG-1 does before ENG-18. */
export function topicRankSql(search: string): string {
  return `CASE WHEN ${search} IS NULL THEN 0 WHEN folded(topics.name) = folded(trim(${search})) THEN 0
    WHEN folded(topics.name) = ANY (${wordsOf(search)}) THEN 1 ELSE 2 END`;
}
