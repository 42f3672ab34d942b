import { lockTopic, topicJson } from '../conversations/topics.js';
import { Refusal } from '../platform/failures.js';
import { type Database, type Queryable, transaction } from '../platform/postgres/database.js';
import type { WorkflowsToWake } from '../turns/turn.js';
import type { ParkedItem } from './work.js';

/** Oldest first. */
export async function listParked(db: Queryable, limit: number): Promise<ParkedItem[]> {
  const { rows } = await db.query<ParkedItem>(
    `SELECT item.id, handle AS agent, ${topicJson} AS topic, failed_attempts AS attempts, left(error, 2000) AS error,
       CASE WHEN message_id IS NULL THEN 'forge' ELSE 'message' END AS type,
       coalesce(substr(text, 1, 300), concat(content ->> 'change', ' on ', content ->> 'url')) AS excerpt,
       to_json(coalesce(ended_at, item.created_at)) #>> '{}' AS "parkedAt"
     FROM inbox_items item JOIN accounts ON accounts.id = item.agent_id JOIN topics ON topics.id = item.topic_id
       LEFT JOIN turns ON turns.id = turn_id LEFT JOIN messages ON messages.id = message_id
       LEFT JOIN forge_notifications ON forge_notifications.id = notification_id
     WHERE item.state = 'parked' ORDER BY item.position LIMIT $1`,
    [limit],
  );
  return rows;
}

/** `pending` offers it again, with all its attempts. `dropped` gives it up, and its subscription moves past it. */
export function unpark(db: Database, id: string, state: 'pending' | 'dropped'): Promise<WorkflowsToWake> {
  return transaction(db, async (tx) => {
    const found = await tx.query<{ topicId: string }>('SELECT topic_id AS "topicId" FROM inbox_items WHERE id = $1', [
      id,
    ]);
    const topicId = found.rows[0]?.topicId;
    if (!topicId) throw new Refusal('not-found', `There is no item ${id}.`);
    await lockTopic(tx, topicId);
    const { rows } = await tx.query<{ subscriptionId: string | null }>(
      `UPDATE inbox_items SET state = $2, failed_attempts = 0, forgiven_attempts = 0, turn_id = NULL
       WHERE id = $1 AND state = 'parked'
       RETURNING (SELECT subscription_id FROM forge_notifications WHERE id = notification_id) AS "subscriptionId"`,
      [id, state],
    );
    if (!rows[0])
      throw new Refusal('conflict', 'This item is not parked. It may have been released or discarded already.');
    return { topicIds: [topicId], subscriptionIds: rows.flatMap(({ subscriptionId }) => subscriptionId ?? []) };
  });
}
