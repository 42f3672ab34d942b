import { randomUUID } from 'node:crypto';
import { isAllowed, type Limits } from '../accounts/limits.js';
import { attachProviderFiles } from '../conversations/files/attachments.js';
import { prepared, type Transaction } from '../platform/postgres/database.js';
import { allRows, type Statement } from '../platform/postgres/statement.js';
import type { FoundIn } from '../providers/file-host.js';
import { codeProvider } from '../providers/provider.js';
import type { Cursor } from '../providers/reader.js';
import type { Change } from './change.js';
import { wantsReplaySql } from './cursors.js';
import { findHeardAsPrompts, promptIdOf } from './heard-as-prompt.js';
import { isPartOfReview, type Notification, reviewHoldMs } from './notification.js';

export interface Subscriber {
  id: string;
  agentId: string;
  topicId: string;
  /** False until the read that follows subscribing. */
  started: boolean;
  /** It has been linked, and its topic has yet to hear what was said before that. */
  wantsReplay: boolean;
  limits: Limits;
  lastSequence: number;
  /** How many notifications its workflow has to wait for, or to advance over. */
  behind: number;
}

/** In one order everywhere, so that nothing deadlocks. A hand-off waits here, or is waited for. */
export function lockSubscribers(cursorId: string): Statement<Subscriber[]> {
  return allRows<Subscriber>(
    `SELECT id, agent_id AS "agentId", topic_id AS "topicId", delivered_revision IS NOT NULL AS started,
       ${wantsReplaySql} AS "wantsReplay", (SELECT limits FROM agents WHERE id = agent_id),
       last_sequence AS "lastSequence", last_sequence - delivered_sequence AS behind
     FROM agent_forge_subscriptions WHERE cursor_id = $1 ORDER BY id FOR NO KEY UPDATE`,
    [cursorId],
  );
}

/**
 * Numbers the changes for each subscriber, and puts them in its inbox. An agent is not told of its own writes,
 * nor of a prompt that it has had. With nothing to tell, it records that the revision moved in silence. It never touches `delivered_revision`.
 * Returns the notifications that went to an inbox.
 */
export async function dispatch(
  tx: Transaction,
  { provider, kind, revision }: Cursor,
  subscribers: Subscriber[],
  changes: Change[],
  closesThrough?: number,
): Promise<string[]> {
  const heard = provider === codeProvider && subscribers.length > 0 ? await findHeardAsPrompts(tx, changes) : undefined;
  const rows = subscribers.flatMap(({ id: subscriptionId, agentId, topicId, lastSequence, limits }) => {
    const news = changes.filter(
      ({ writerId, about, notice }) =>
        writerId !== agentId &&
        isAllowed(limits, provider, about.repo) &&
        !heard?.has(`${agentId} ${topicId} ${promptIdOf(notice)}`),
    );
    return (news.length > 0 ? news : [undefined]).map((change, index) => ({
      id: randomUUID(),
      subscription_id: subscriptionId,
      agent_id: agentId,
      topic_id: topicId,
      sequence: lastSequence + index + 1,
      content:
        change &&
        ({ subscriptionId, provider, kind, revision, ...change.about, ...change.notice } satisfies Notification),
      caused_by: change?.causedBy,
      source_ms: change?.at,
      hold_ms: change && isPartOfReview(change.notice) ? reviewHoldMs : undefined,
    }));
  });
  if (rows.length === 0) return [];
  await tx.query(
    prepared(`WITH given AS (
       SELECT * FROM jsonb_to_recordset($1) AS given (id uuid, subscription_id uuid, agent_id uuid, topic_id uuid,
         sequence integer, content jsonb, caused_by text, source_ms float8, hold_ms integer)
     ), notifications AS (
       INSERT INTO forge_notifications (id, subscription_id, sequence, revision, content, closes_through)
       SELECT id, subscription_id, sequence, $2, content, $3 FROM given
     ), items AS (
       INSERT INTO inbox_items (agent_id, topic_id, notification_id, caused_by, source_at, size_bytes, held_until)
       SELECT agent_id, topic_id, id, caused_by,
         -- What has no time of its own goes last, even if the provider's clock is ahead of ours.
         coalesce(to_timestamp(source_ms / 1000), greatest(now(), to_timestamp(max(source_ms) OVER () / 1000), (
           SELECT max(source_at) FROM inbox_items
           WHERE agent_id = given.agent_id AND topic_id = given.topic_id AND state IN ('pending', 'leased')))),
         octet_length(content::text), clock_timestamp() + hold_ms * interval '1 millisecond'
       FROM given WHERE content IS NOT NULL ORDER BY sequence
     )
     UPDATE agent_forge_subscriptions SET last_sequence = (SELECT max(sequence) FROM given WHERE subscription_id = agent_forge_subscriptions.id)
     WHERE id = ANY (ARRAY(SELECT subscription_id FROM given))`),
    [JSON.stringify(rows), revision, closesThrough],
  );
  for (const { id, topic_id: topicId, content } of rows)
    if (content) await attachProviderFiles(tx, { id, topicId }, { provider, ...textOf(content) });
  return rows.filter(({ content }) => content).map(({ id }) => id);
}

/** A stranger's text has been withheld by now, so it links to no file. */
function textOf({ change, repo, number, comment, update }: Notification): { text: string; foundIn: () => FoundIn } {
  const commentId = change === 'opened' ? undefined : comment?.id;
  return {
    text: comment?.body ?? update?.body ?? '',
    foundIn: () => ({ repo, number, commentId, isReview: change === 'review' }),
  };
}

/** New subscribers begin here. What a webhook told them a moment ago must not take them back before it. */
export async function startSubscribers(tx: Transaction, subscribers: Subscriber[], revision: string): Promise<void> {
  if (subscribers.length === 0) return;
  await tx.query(
    `WITH early AS (UPDATE forge_notifications SET revision = $2 WHERE subscription_id = ANY ($1))
     UPDATE agent_forge_subscriptions SET delivered_revision = $2 WHERE id = ANY ($1)`,
    [subscribers.map(({ id }) => id), revision],
  );
}
