import type { Transaction } from '../platform/postgres/database.js';
import type { Cursor } from '../providers/reader.js';
import { notificationsWithItems } from './acknowledgements.js';
import { type Change, noticeKey } from './change.js';
import { dispatch, type Subscriber } from './dispatch.js';
import type { Notice } from './notification.js';

/**
 * Tells a subscriber that has just linked an artifact what was said on it so far, less what it has heard in that topic.
 * What this subscription brought there counts too, though a hand-off has given it another agent since.
 */
export async function replayTo(tx: Transaction, cursor: Cursor, subscriber: Subscriber, said: Change[]): Promise<void> {
  const { id, agentId, topicId } = subscriber;
  await tx.query('UPDATE agent_forge_subscriptions SET wants_replay = false WHERE id = $1', [id]);
  if (said.length === 0) return;
  // By the inbox, since an earlier subscription may have brought them. None is older than its artifact.
  const openedAt = (cursor.scope === 'artifact' && cursor.snapshot.openedAt) || 0;
  const { rows } = await tx.query<{ notice: Notice }>(
    `SELECT content AS notice FROM ${notificationsWithItems}
     WHERE topic_id = $1 AND (agent_id = $2 OR subscription_id = $7) AND state NOT IN ('dropped', 'handed_off')
       AND notification_id IS NOT NULL AND inbox_items.created_at > $6::timestamptz - interval '1 day'
       AND content ->> 'provider' = $3 AND (content -> 'number')::int = $4
       AND (content ->> 'repo' = $5 OR content ? 'comment')`,
    [topicId, agentId, cursor.provider, cursor.number, cursor.repo, new Date(openedAt), id],
  );
  const heard = new Set(rows.map(({ notice }) => noticeKey(notice)));
  await dispatch(
    tx,
    cursor,
    [subscriber],
    said.filter(({ notice }) => !heard.has(noticeKey(notice))),
  );
}
