import type { Account } from '../domain/accounts.js';
import { Refusal } from '../domain/failures.js';
import { mentionedHandles } from '../domain/mentions.js';
import { isMember } from './channels.js';
import type { Transaction } from './database.js';
import type { ServedTopic } from './topics.js';

export interface NewMessage {
  author: Account;
  clientRequestId: string;
  text: string;
  onBehalfOf?: string | null;
  /** Its place among the topic's pending items. Now, if left out. */
  sourceAt?: string | Date;
  /** The Linear sessions that wait for its answer. */
  linearSessionIds?: string[];
}

/**
 * Posts into a locked topic, and into the inboxes of the channel's agent and of agents that it mentions.
 * The constraint decides what is a replay, so concurrent callers agree.
 */
export async function postMessage(
  tx: Transaction,
  topic: ServedTopic,
  message: NewMessage,
): Promise<'posted' | 'replayed'> {
  const { author, text } = message;
  if (!(await isMember(tx, topic.channelId, author.id))) {
    throw new Refusal('forbidden', `Only members of #${topic.channel} can post in it.`);
  }
  // System accounts carry outside text, which must never choose who hears it.
  const mentions = author.kind === 'system' ? [] : mentionedHandles(text);
  const { rowCount } = await tx.query(
    `WITH message AS (
       INSERT INTO messages (topic_id, author_id, client_request_id, text, on_behalf_of, source_at)
       VALUES ($1, $2, $3, $4, $5, coalesce($6, clock_timestamp()))
       ON CONFLICT (author_id, client_request_id) DO NOTHING
       RETURNING id, source_at, octet_length(text) AS size_bytes
     ), items AS (
       INSERT INTO inbox_items (agent_id, topic_id, message_id, source_at, size_bytes, linear_session_ids)
       SELECT accounts.id, $1, message.id, source_at, size_bytes, $9
       FROM message, accounts
       WHERE kind = 'agent' AND removed_at IS NULL AND accounts.id <> $2 AND (accounts.id = $7 OR handle = ANY ($8))
     )
     SELECT FROM message`,
    [
      topic.id,
      author.id,
      message.clientRequestId,
      text,
      message.onBehalfOf,
      message.sourceAt,
      topic.agentId,
      mentions,
      message.linearSessionIds ?? [],
    ],
  );
  return rowCount === 1 ? 'posted' : 'replayed';
}

/** A row of `messages`, joined to its author's row of `accounts`, as the API shows it. */
export const messageJson = `json_strip_nulls(json_build_object('author', handle, 'text', text, 'onBehalfOf', on_behalf_of))`;
