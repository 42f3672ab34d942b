import type { Queryable } from '../platform/postgres/database.js';
import { readPage } from '../platform/postgres/pages.js';
import { mapPage, type Page, type PageRequest } from '../platform/shared/lists.js';
import { excerptOf } from '../platform/shared/search.js';
import { shorten } from '../platform/text.js';
import type { FoundMessage } from './topic.js';
import { topicJson } from './topics.js';

/** How many of the latest positions each try looks in. A common word fills its page early, and its older messages stay unread. */
const reaches = [1000, 16_000];

/**
 * The newest messages that have every word, of which the last may be unfinished. Left out are hand-off notes,
 * which repeat the whole conversation.
 */
export async function searchMessages(db: Queryable, words: string, page: PageRequest): Promise<Page<FoundMessage>> {
  for (const reach of reaches) {
    const found = await searchWithin(db, words, page, reach);
    if (found.nextPage) return found;
  }
  return searchWithin(db, words, page, null);
}

async function searchWithin(
  db: Queryable,
  words: string,
  page: PageRequest,
  reach: number | null,
): Promise<Page<FoundMessage>> {
  const found = await readPage<FoundMessage>(
    db,
    { by: ['matches.position'], descending: true },
    page,
    [words, reach],
    ({ key, rest }) => `WITH matches AS MATERIALIZED (
         SELECT id, position FROM messages
         WHERE to_tsvector('simple', folded(searchable(text)))
             @@ regexp_replace(plainto_tsquery('simple', folded(searchable($1)))::text, '''$', ''':*')::tsquery
           AND ($2::int IS NULL OR -position < (SELECT min(-position) FROM messages) + $2) AND client_request_id NOT LIKE 'hand-off/%')
     SELECT "pageKey", ${topicJson} AS topic, newest.position::float8, coalesce(on_behalf_of, handle) AS author,
       left(text, 20000) AS excerpt, to_json(messages.created_at) #>> '{}' AS "createdAt"
     FROM (SELECT *, ${key} FROM matches WHERE true ${rest}) newest JOIN messages USING (id)
       JOIN topics ON topics.id = topic_id JOIN accounts ON accounts.id = author_id
     ORDER BY newest.position DESC`,
  );
  return mapPage(found, (row) => ({ ...row, excerpt: shorten(excerptOf(row.excerpt, words), 500) }));
}
