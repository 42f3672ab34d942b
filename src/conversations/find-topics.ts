// Which topics a page of the list has. Each way in is by an index, so that none reads the topics of years ago.
import { type Database, theRow } from '../platform/postgres/database.js';
import { readPage } from '../platform/postgres/pages.js';
import { mapPage, type Page, type PageRequest } from '../platform/shared/lists.js';
import { hasNameSql, indexTopics, topicMatchesSql, trigramsSql } from './topic-words.js';

export interface TopicFilter {
  id?: string;
  /** In any letter case. */
  name?: string;
  channelId?: string;
  /** Words, as `topicMatchesSql` reads them. */
  search?: string;
  held?: 'stopped' | 'cap';
  /** Only those that this agent can see. */
  agentId?: string | null;
}

/** SQL over `topics`, as its indexes have it. */
export const activeAtSql = 'coalesce(topics.last_message_at, topics.created_at)';
/** The same time, as the index of a channel's topics has it. */
const activeInChannelSql = 'CASE WHEN last_message_at IS NULL THEN created_at ELSE last_message_at END';

/** SQL over `topics`. A cap stays on record until the next turn, but holds nothing once a person's item is there to begin it. */
export const holding = `CASE WHEN is_stopped THEN 'stopped' WHEN is_at_cap AND NOT EXISTS (
  SELECT FROM inbox_items WHERE topic_id = topics.id AND state = 'pending' AND caused_by = 'person') THEN 'cap' END`;

/** A common word fills its page from so many of the latest topics, which spares reading all that have it. */
const triedFirst = 300;

/** The most recently active first, after any that has the very name that is searched for, as ENG-1 is before ENG-18. */
export async function findTopics(db: Database, query: TopicFilter & PageRequest): Promise<Page<string>> {
  if (query.search === undefined) return find(db, query);
  await indexTopics(db);
  const { trigrams, since } = theRow(
    await db.query<{ trigrams: string[]; since: string | null }>(
      `SELECT ${trigramsSql('$1')} AS trigrams,
         (SELECT ${activeAtSql}::text FROM topics ORDER BY ${activeAtSql} DESC OFFSET $2 LIMIT 1) AS since`,
      [query.search, triedFirst],
    ),
  );
  if (trigrams.length === 0 || since === null) return find(db, query);
  const recent = await find(db, query, { since });
  return recent.nextPage ? recent : find(db, query, { trigrams });
}

async function find(
  db: Database,
  { id, name, channelId, search, held, agentId, ...page }: TopicFilter & PageRequest,
  { since, trigrams }: { since?: string; trigrams?: string[] } = {},
): Promise<Page<string>> {
  const filters = `($1::uuid IS NULL OR topics.id = $1) AND ($2::uuid IS NULL OR channel_id = $2)
    AND ($3::text IS NULL OR channel_id = ANY (ARRAY(SELECT id FROM channels)) AND lower(name) = lower($3))
    AND ($4::text IS NULL OR ($4 = 'stopped' AND is_stopped) OR ($4 = 'cap' AND is_at_cap AND ${holding} = 'cap'))
    AND ($5::text IS NULL OR ${topicMatchesSql('$5')})`;
  const channelOf = (kind: string): string => `(SELECT id FROM channels WHERE agent_id = $6 AND kind = '${kind}')`;
  const places = agentId
    ? [
        { where: `channel_id = ${channelOf('home')}`, at: activeInChannelSql },
        { where: `channel_id = ${channelOf('routing')}`, at: activeInChannelSql },
        { where: 'EXISTS (SELECT FROM topic_guests WHERE topic_id = topics.id AND agent_id = $6)', at: activeAtSql },
      ]
    : [{ where: '$6::uuid IS NULL', at: channelId ? activeInChannelSql : activeAtSql }];
  const [isName, isWord] = [hasNameSql('$5', 'whole'), hasNameSql('$5', 'word')];
  const narrowed = `($7::timestamptz IS NULL OR active_at >= $7) AND ($8::text[] IS NULL OR topics.id = ANY (
    ARRAY(SELECT topic_id FROM topic_words WHERE trigrams(words) @> $8)))`;
  const ranks =
    search === undefined
      ? [narrowed]
      : [`${narrowed} AND NOT ${isWord} AND NOT ${isName}`, `${isWord} AND NOT ${isName}`, isName];
  const order = { by: [...(search === undefined ? [] : ['rank']), 'active_at', 'id'], descending: true };
  const values = [id, channelId, name, held, search, agentId, since, trigrams];
  const found = await readPage<{ id: string }>(db, order, page, values, ({ key, rest }) => {
    const parts = ranks.flatMap((ranked, rank) =>
      places.map(
        ({ where, at }) => `(SELECT * FROM (
          SELECT id, ${rank} AS rank, ${at} AS active_at FROM topics WHERE ${where} AND ${filters}) topics
          WHERE ${ranked} ${rest})`,
      ),
    );
    return `SELECT id, ${key} FROM (${parts.join(' UNION ')}) found WHERE true ${rest}`;
  });
  return mapPage(found, (topic) => topic.id);
}
