import type { Caller } from '../accounts/account.js';
import { holding } from '../conversations/find-topics.js';
import { lockTopic, topicJson } from '../conversations/topics.js';
import { Refusal } from '../platform/failures.js';
import { type Database, type Queryable, transaction } from '../platform/postgres/database.js';
import { readPage } from '../platform/postgres/pages.js';
import { mapPage, type Page, type PageRequest } from '../platform/shared/lists.js';
import { gistOf } from '../platform/shared/readable.js';
import { shorten } from '../platform/text.js';
import { resumeTopic } from '../routing/resume-topic.js';
import type { WorkflowsToWake } from '../turns/turn.js';
import type { ParkedItem } from './work.js';

/** Oldest first. A person's item passes a cap. */
export async function listParked(db: Queryable, page: PageRequest): Promise<Page<ParkedItem>> {
  const found = await readPage<Omit<ParkedItem, 'excerpt'> & { author: string; text: string }>(
    db,
    { by: ['item.position'] },
    page,
    [],
    ({
      key,
      rest,
    }) => `SELECT ${key}, item.id, handle AS agent, ${topicJson} AS topic, failed_attempts AS attempts, left(error, 2000) AS error,
       CASE WHEN message_id IS NULL THEN 'forge' ELSE 'message' END AS type,
       coalesce((SELECT handle FROM accounts WHERE id = author_id), '') AS author,
       coalesce(left(text, 50000), concat(content ->> 'change', ' on ', content ->> 'url')) AS text,
       CASE WHEN is_stopped OR item.caused_by IS DISTINCT FROM 'person' THEN ${holding} END AS held,
       to_json(coalesce(ended_at, item.created_at)) #>> '{}' AS "parkedAt"
     FROM inbox_items item JOIN accounts ON accounts.id = item.agent_id JOIN topics ON topics.id = item.topic_id
       LEFT JOIN turns ON turns.id = turn_id LEFT JOIN messages ON messages.id = message_id
       LEFT JOIN forge_notifications ON forge_notifications.id = notification_id
     WHERE item.state = 'parked' ${rest}`,
  );
  return mapPage(found, ({ author, text, ...item }) => ({ ...item, excerpt: shorten(gistOf({ author, text }), 300) }));
}

/** `pending` offers it again, with all its attempts. `dropped` gives it up, and its subscription moves past it. */
export function unpark(
  db: Database,
  id: string,
  state: 'pending' | 'dropped',
  resumedBy?: Caller,
): Promise<WorkflowsToWake> {
  return transaction(db, async (tx) => {
    const found = await tx.query<{ topicId: string }>('SELECT topic_id AS "topicId" FROM inbox_items WHERE id = $1', [
      id,
    ]);
    const topicId = found.rows[0]?.topicId;
    if (!topicId) throw new Refusal('not-found', `There is no item ${id}.`);
    const topic = await lockTopic(tx, topicId);
    const { rows } = await tx.query<{ subscriptionId: string | null }>(
      `UPDATE inbox_items SET state = $2, failed_attempts = 0, forgiven_attempts = 0, turn_id = NULL
       WHERE id = $1 AND state = 'parked'
       RETURNING (SELECT subscription_id FROM forge_notifications WHERE id = notification_id) AS "subscriptionId"`,
      [id, state],
    );
    if (!rows[0])
      throw new Refusal('conflict', 'This item is not parked. It may have been released or discarded already.');
    if (resumedBy) await resumeTopic(tx, topic, resumedBy, 'retried parked work');
    return { topicIds: [topicId], subscriptionIds: rows.flatMap(({ subscriptionId }) => subscriptionId ?? []) };
  });
}
