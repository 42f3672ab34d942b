import { type Queryable, theRow } from '../platform/postgres/database.js';
import { readPage } from '../platform/postgres/pages.js';
import type { Page, PageRequest } from '../platform/shared/lists.js';
import { activeAtSql } from './find-topics.js';
import { topicTitleSql } from './topic-title.js';

/** A mark never moves back, nor past the topic's last message. */
export async function markRead(db: Queryable, accountId: string, topicId: string, position: number): Promise<void> {
  await db.query(
    `INSERT INTO read_marks SELECT $1, $2, least($3::bigint, coalesce(max(position), 0)) FROM messages WHERE topic_id = $2
     ON CONFLICT (account_id, topic_id) DO UPDATE SET position = greatest(read_marks.position, excluded.position)`,
    [accountId, topicId, position],
  );
}

/** SQL over `topics`. What was said before a reader joined is not news to them, and counting stops at 100. */
export function unreadJson(readerId: string): string {
  return `(SELECT json_build_object('count', count(*), 'from', min(position)) FROM (
      SELECT position, author_id, created_at FROM messages WHERE topic_id = topics.id
        AND position > coalesce((SELECT position FROM read_marks WHERE account_id = ${readerId} AND topic_id = topics.id), 0)
      ORDER BY position DESC LIMIT 100) unseen
    WHERE author_id <> ${readerId} AND created_at > (SELECT created_at FROM accounts WHERE id = ${readerId}))`;
}

export interface UnreadTopics {
  topics: { id: string; name: string; title: string | null; channelId: string; count: number }[];
  /** With those past the limit. */
  total: number;
}

type UnreadTopic = UnreadTopics['topics'][number];

/** The most recently active first. With `days`, only those that were active within so many. */
export async function listUnread(
  db: Queryable,
  readerId: string,
  { days, ...page }: PageRequest & { days?: number },
): Promise<Page<UnreadTopic> & Pick<UnreadTopics, 'total'>> {
  const count = `(${unreadJson('$1::uuid')} ->> 'count')::int`;
  // Messages are read only where the reader had the last word.
  const isUnread = `${activeAtSql} > greatest((SELECT created_at FROM accounts WHERE id = $1), now() - make_interval(days => $2))
    AND last_position > coalesce((SELECT position FROM read_marks WHERE account_id = $1 AND topic_id = topics.id), 0)
    AND (last_author_id <> $1 OR ${count} > 0)`;
  const values = [readerId, days];
  const found = await readPage<UnreadTopic>(
    db,
    { by: [activeAtSql, 'topics.id'], descending: true },
    page,
    values,
    ({ key, rest }) => `SELECT ${key}, id, name, ${topicTitleSql} AS title, channel_id AS "channelId", ${count} AS count
      FROM topics WHERE ${isUnread} ${rest}`,
  );
  if (!found.nextPage && !page.page) return { ...found, total: found.items.length };
  const counted = await db.query<{ total: number }>(
    `SELECT count(*)::int AS total FROM topics WHERE ${isUnread}`,
    values,
  );
  return { ...found, ...theRow(counted) };
}
