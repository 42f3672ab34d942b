import { systemAccounts } from '../accounts/account.js';
import type { Cursor } from '../providers/reader.js';
import { targetName } from './subscription.js';
import type { TopicContext, TopicNotification, WatchedArtifact } from './context.js';
import type { Queryable } from '../platform/postgres/database.js';
import { asSubscription, subscriptionColumns, withCursors } from './subscriptions.js';

const unfinished = `state IN ('pending', 'leased', 'parked')`;

export async function readContext(db: Queryable, topicId: string): Promise<TopicContext> {
  const issues = await db.query<NonNullable<TopicContext['issue']>>(
    `SELECT identifier, title, url, routing_reason AS "routingReason",
       (SELECT count(*)::int FROM inbox_items item JOIN messages ON messages.id = message_id
         WHERE item.topic_id = $1 AND ${unfinished} AND author_id = $2) AS behind
     FROM linear_issues WHERE topic_id = $1`,
    [topicId, systemAccounts.linear.id],
  );
  const watched = await db.query<Cursor & WatchedArtifact>(
    `SELECT ${subscriptionColumns}, (SELECT handle FROM accounts WHERE id = subscription.agent_id) AS agent, is_linked AS linked,
       (SELECT count(*)::int FROM forge_notifications notification JOIN inbox_items ON notification_id = notification.id
         WHERE subscription_id = subscription.id AND sequence > delivered_sequence AND ${unfinished}) AS behind
     FROM ${withCursors} WHERE topic_id = $1 ORDER BY is_linked DESC, created_at DESC LIMIT 100`,
    [topicId],
  );
  const subscriptions = watched.rows.map((row) => {
    const { agent, linked, behind } = row;
    return { ...asSubscription(row), name: targetName(row), agent, linked, behind };
  });
  return { issue: issues.rows[0] ?? null, subscriptions };
}

/** The latest that fall within the times. Oldest first. */
export async function listNotifications(
  db: Queryable,
  topicId: string,
  { since, until, limit }: { since?: string; until?: string; limit: number },
): Promise<TopicNotification[]> {
  const { rows } = await db.query<TopicNotification>(
    `SELECT item.id, handle AS agent, state, to_json(item.created_at) #>> '{}' AS "createdAt", content AS notification
     FROM inbox_items item JOIN forge_notifications ON forge_notifications.id = notification_id
       JOIN accounts ON accounts.id = agent_id
     WHERE topic_id = $1 AND notification_id IS NOT NULL
       AND item.created_at BETWEEN coalesce($2::timestamptz, '-infinity') AND coalesce($3::timestamptz, 'infinity')
     ORDER BY item.created_at DESC, position DESC LIMIT $4`,
    [topicId, since, until, limit],
  );
  return rows.reverse();
}
