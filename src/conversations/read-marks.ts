import type { Queryable } from '../platform/postgres/database.js';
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

/** The most recently active first. */
export async function listUnread(db: Queryable, readerId: string, limit: number): Promise<UnreadTopics> {
  const { rows } = await db.query<{ topic: UnreadTopics['topics'][number]; total: number }>(
    `WITH counted AS MATERIALIZED (SELECT id, (${unreadJson('$1::uuid')} ->> 'count')::int AS count FROM topics)
     SELECT json_build_object('id', id, 'name', name, 'title', ${topicTitleSql}, 'channelId', channel_id, 'count', count) AS topic,
       count(*) OVER ()::int AS total
     FROM counted JOIN topics USING (id) WHERE count > 0
     ORDER BY (SELECT max(position) FROM messages WHERE topic_id = topics.id) DESC LIMIT $2`,
    [readerId, limit],
  );
  return { topics: rows.map(({ topic }) => topic), total: rows[0]?.total ?? 0 };
}
