// Searching topics. Triggers only note which topics' words may have changed, so that delivery pays for no indexing.
import { type Database, namedTransaction } from '../platform/postgres/database.js';
import { topicTitleSql } from './topic-title.js';

const batchRows = 1000;

/** Brings `topic_words` up to date with all that had committed before the call. Safe to repeat. */
export async function indexTopics(db: Database): Promise<void> {
  while ((await db.query('SELECT FROM topics_to_index LIMIT 1')).rowCount === 1) {
    const indexed = await namedTransaction(db, 'topic-words', async (tx) => {
      const { rows } = await tx.query<{ id: string }>(
        `DELETE FROM topics_to_index WHERE ctid = ANY (ARRAY(SELECT ctid FROM topics_to_index LIMIT $1)) RETURNING topic_id AS id`,
        [batchRows],
      );
      await tx.query(
        `INSERT INTO topic_words AS known
         SELECT id, folded(name), folded(concat_ws(' ', name, ${topicTitleSql}, (SELECT identifier FROM issues WHERE topic_id = topics.id)))
         FROM topics WHERE id = ANY ($1)
         ON CONFLICT (topic_id) DO UPDATE SET name = excluded.name, words = excluded.words WHERE known <> excluded`,
        [rows.map(({ id }) => id)],
      );
      return rows.length;
    });
    if (indexed < batchRows) return;
  }
}

const wordsOf = (search: string): string => `regexp_split_to_array(folded(${search}), '\\s+')`;

/** SQL over `channels`: `word` begins its `#name`, or its agent's `@handle`. */
const namesChannel = `(starts_with('#' || channels.name, word) OR word ^@ '@' AND EXISTS (
  SELECT FROM accounts WHERE id = channels.agent_id AND starts_with('@' || handle, word)))`;

/** SQL over `topics`. Each word is part of its name, its title or its issue's identifier, or names its channel. */
export function topicMatchesSql(search: string): string {
  return `(SELECT bool_and(strpos(words, word) > 0 OR word ~ '^[@#]' AND EXISTS (
      SELECT FROM channels WHERE channels.id = topics.channel_id AND ${namesChannel}))
    FROM topic_words, unnest(${wordsOf(search)}) word WHERE topic_id = topics.id)`;
}

/** SQL: what the words of every match must hold. A word of under three characters, or one that names a channel, adds none. */
export function trigramsSql(search: string): string {
  return `(SELECT trigrams(coalesce(string_agg(word, ' '), '')) FROM unnest(${wordsOf(search)}) word
    WHERE NOT EXISTS (SELECT FROM channels WHERE ${namesChannel}))`;
}

/** SQL over `topics`: its name is all that was typed, or is one of the words. */
export function hasNameSql(search: string, extent: 'whole' | 'word'): string {
  const names = extent === 'whole' ? `ARRAY[folded(trim(${search}))]` : wordsOf(search);
  return `topics.id = ANY (ARRAY(SELECT topic_id FROM topic_words WHERE name = ANY (${names})))`;
}
