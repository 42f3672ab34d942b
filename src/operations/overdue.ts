import { topicJson } from '../conversations/topics.js';
import type { Queryable } from '../platform/postgres/database.js';
import { readPage } from '../platform/postgres/pages.js';
import { mapPage, type Page, type PageRequest } from '../platform/shared/lists.js';
import type { Cursor } from '../providers/reader.js';
import { notificationsWithItems } from '../subscriptions/acknowledgements.js';
import { overdueMs } from '../subscriptions/notification.js';
import { targetName } from '../subscriptions/subscription.js';
import type { OverdueSubscription } from './work.js';

/** Those whose agent has left a notification unacknowledged for too long. The longest wait comes first. */
export async function listOverdue(db: Queryable, page: PageRequest): Promise<Page<OverdueSubscription>> {
  const found = await readPage<OverdueSubscription & Cursor>(
    db,
    { by: ['since', 'subscription.id'] },
    page,
    [overdueMs],
    ({
      key,
      rest,
    }) => `SELECT ${key}, subscription.id, handle AS agent, ${topicJson} AS topic, provider, cursor.kind, artifact_id AS "artifactId",
       repo, number, to_json(since) #>> '{}' AS "waitingSince", unacknowledged, parked
     FROM agent_forge_subscriptions subscription JOIN forge_artifact_cursors cursor ON cursor.id = cursor_id
       JOIN accounts ON accounts.id = subscription.agent_id JOIN topics ON topics.id = subscription.topic_id,
       LATERAL (
         SELECT min(notification.created_at) AS since, count(*)::int AS unacknowledged,
           count(*) FILTER (WHERE state = 'parked')::int AS parked
         FROM ${notificationsWithItems}
         WHERE subscription_id = subscription.id AND sequence > delivered_sequence
           AND state IN ('pending', 'leased', 'parked')) waiting
     WHERE subscription.id = ANY (ARRAY(SELECT id FROM agent_forge_subscriptions WHERE delivered_sequence < last_sequence))
       AND since < now() - $1 * interval '1 millisecond' ${rest}`,
  );
  return mapPage(found, (row) => {
    const { id, agent, topic, waitingSince, unacknowledged, parked } = row;
    return { id, name: targetName(row), agent, topic, waitingSince, unacknowledged, parked };
  });
}
