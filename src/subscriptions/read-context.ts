import { speaksForPersonSql } from '../accounts/account.js';
import type { Queryable } from '../platform/postgres/database.js';
import { readPage } from '../platform/postgres/pages.js';
import type { Page, PageRequest } from '../platform/shared/lists.js';
import type { ArtifactCursor, Cursor } from '../providers/reader.js';
import type { OwnPullRequest, TopicContext, TopicNotification, WatchedArtifact } from './context.js';
import { currentOf } from './current.js';
import { isOwnPullRequestSql } from './pull-requests.js';
import { readinessColumns, withOwnCursors } from './read-readiness.js';
import { type ReadinessFacts, readinessOf } from './readiness.js';
import { artifactName, targetName } from './subscription.js';
import { asSubscription, subscriptionColumns, withCursors } from './subscriptions.js';

const unfinished = `state IN ('pending', 'leased', 'parked')`;

export async function readContext(db: Queryable, topicId: string): Promise<TopicContext> {
  const issues = await db.query<NonNullable<TopicContext['issue']>>(
    `SELECT provider, identifier, title, url, routing_reason AS "routingReason",
       (SELECT count(*)::int FROM inbox_items item JOIN messages ON messages.id = message_id
           JOIN accounts ON accounts.id = author_id
         WHERE item.topic_id = $1 AND ${unfinished} AND kind = 'system' AND ${speaksForPersonSql}) AS behind
     FROM issues WHERE topic_id = $1`,
    [topicId],
  );
  const watched = await db.query<Cursor & WatchedArtifact>(
    `SELECT ${subscriptionColumns}, (SELECT handle FROM accounts WHERE id = subscription.agent_id) AS agent, 
       is_linked OR ${isOwnPullRequestSql('subscription')} AS linked,
       (SELECT count(*)::int FROM forge_notifications notification JOIN inbox_items ON notification_id = notification.id
         WHERE subscription_id = subscription.id AND sequence > delivered_sequence AND ${unfinished}) AS behind
     FROM ${withCursors} WHERE topic_id = $1 ORDER BY is_linked DESC, created_at DESC LIMIT 100`,
    [topicId],
  );
  const subscriptions = watched.rows.map((row) => {
    const { agent, linked, behind } = row;
    return { ...asSubscription(row), name: targetName(row), agent, linked, behind };
  });
  return { issue: issues.rows[0] ?? null, pullRequests: await listOwnPullRequests(db, topicId), subscriptions };
}

async function listOwnPullRequests(db: Queryable, topicId: string): Promise<OwnPullRequest[]> {
  const { rows } = await db.query<ArtifactCursor & ReadinessFacts & Pick<OwnPullRequest, 'agent' | 'subscriptionId'>>(
    `SELECT provider, repo, number, ${readinessColumns}, handle AS agent, (
         SELECT id FROM agent_forge_subscriptions WHERE cursor_id = own.cursor_id AND topic_id = $1
         ORDER BY agent_id = own.agent_id DESC LIMIT 1) AS "subscriptionId"
     FROM ${withOwnCursors} JOIN accounts ON accounts.id = agent_id
     WHERE topic_id = $1 ORDER BY own.created_at DESC LIMIT 100`,
    [topicId],
  );
  return rows.map((row) => {
    const { provider, snapshot, agent, subscriptionId } = row;
    return {
      name: artifactName(provider, row),
      current: currentOf(snapshot),
      agent,
      subscriptionId,
      readiness: readinessOf(row),
    };
  });
}

/** Those that fall within the times. The pages go back from the latest, and each has its oldest first. */
export async function listNotifications(
  db: Queryable,
  topicId: string,
  { since, until, ...page }: PageRequest & { since?: string; until?: string },
): Promise<Page<TopicNotification>> {
  const { items, nextPage } = await readPage<TopicNotification>(
    db,
    { by: ['item.created_at', 'position'], descending: true },
    page,
    [topicId, since, until],
    ({
      key,
      rest,
    }) => `SELECT ${key}, item.id, handle AS agent, state, to_json(item.created_at) #>> '{}' AS "createdAt", content AS notification
     FROM inbox_items item JOIN forge_notifications ON forge_notifications.id = notification_id
       JOIN accounts ON accounts.id = agent_id
     WHERE topic_id = $1 AND notification_id IS NOT NULL
       AND item.created_at BETWEEN coalesce($2::timestamptz, '-infinity') AND coalesce($3::timestamptz, 'infinity') ${rest}`,
  );
  return { items: items.reverse(), nextPage };
}
