import { type Account, systemAccounts } from '../accounts/account.js';
import { Refusal } from '../platform/failures.js';
import { mentionedHandles } from '../conversations/mentions.js';
import { isMember } from '../accounts/channels.js';
import { prepared, theRow, type Transaction } from '../platform/postgres/database.js';
import type { ServedTopic } from '../conversations/topics.js';

export interface NewMessage {
  author: Account;
  clientRequestId: string;
  text: string;
  onBehalfOf?: string | null;
  /** Its place among the topic's pending items. Now, if left out. */
  sourceAt?: string | Date;
  /** The Linear sessions that wait for its answer. */
  linearSessionIds?: string[];
  /** The agents whose inboxes get it, in place of the channel's agent and those that it mentions. */
  onlyTo?: string[];
}

export interface Posted {
  id: string;
  outcome: 'posted' | 'replayed';
}

/**
 * Posts into a locked topic, and into the inboxes of the channel's agent and of agents that it mentions.
 * The constraint decides what is a replay, so concurrent callers agree.
 */
export async function postMessage(tx: Transaction, topic: ServedTopic, message: NewMessage): Promise<Posted> {
  const { author, clientRequestId, text, onlyTo, sourceAt } = message;
  if (!(await isMember(tx, topic.channelId, author.id))) {
    throw new Refusal('forbidden', `Only members of #${topic.channel} can post in it.`);
  }
  // System accounts carry outside text, which must never choose who hears it.
  const mentions = author.kind === 'system' || onlyTo ? [] : mentionedHandles(text);
  const isPerson = author.kind === 'user' || author.id === systemAccounts.linear.id;
  const { rows } = await tx.query<{ id: string }>(
    prepared(`WITH message AS (
       INSERT INTO messages (topic_id, author_id, client_request_id, text, on_behalf_of, source_at)
       VALUES ($1, $2, $3, $4, $5, coalesce($6, clock_timestamp()))
       ON CONFLICT (author_id, client_request_id) DO NOTHING
       RETURNING id, source_at, octet_length(text) AS size_bytes,
         $10 AND coalesce($6 <= (SELECT stopped_at FROM topics WHERE id = $1), false) AS predates_stop
     ), items AS (
       INSERT INTO inbox_items (agent_id, topic_id, message_id, source_at, size_bytes, linear_session_ids, caused_by, state)
       SELECT accounts.id, $1, message.id, source_at, size_bytes, $9, CASE WHEN $10 THEN 'person' ELSE 'machine' END,
         CASE WHEN predates_stop THEN 'dropped' ELSE 'pending' END
       FROM message, accounts
       WHERE kind = 'agent' AND removed_at IS NULL AND accounts.id <> $2 AND (accounts.id = ANY ($7) OR handle = ANY ($8))
       RETURNING agent_id
     ), guests AS (
       INSERT INTO topic_guests SELECT $1, agent_id FROM items WHERE agent_id <> $11 ON CONFLICT DO NOTHING
     ), lifted AS (
       UPDATE topics SET is_stopped = false FROM message WHERE topics.id = $1 AND is_stopped AND $10 AND NOT predates_stop
     )
     SELECT id FROM message`),
    [
      topic.id,
      author.id,
      clientRequestId,
      text,
      message.onBehalfOf,
      sourceAt,
      onlyTo ?? [topic.agentId],
      mentions,
      message.linearSessionIds ?? [],
      isPerson,
      topic.agentId,
    ],
  );
  if (rows[0]) return { id: rows[0].id, outcome: 'posted' };
  const query = 'SELECT id FROM messages WHERE author_id = $1 AND client_request_id = $2';
  return { id: theRow(await tx.query<{ id: string }>(query, [author.id, clientRequestId])).id, outcome: 'replayed' };
}

/** For an ID that the caller chose: a replay that says something else would be lost in silence. */
export async function postOwnMessage(tx: Transaction, topic: ServedTopic, message: NewMessage): Promise<Posted> {
  const posted = await postMessage(tx, topic, message);
  if (posted.outcome === 'posted') return posted;
  const { rowCount } = await tx.query('SELECT FROM messages WHERE id = $1 AND topic_id = $2 AND text = $3', [
    posted.id,
    topic.id,
    message.text,
  ]);
  if (rowCount === 0)
    throw new Refusal('conflict', 'You have used this request ID for something else. Pick a new one.');
  return posted;
}

/** A row of `messages`, joined to its author's row of `accounts`, as the API shows it. */
export const messageJson = `json_strip_nulls(json_build_object('author', handle, 'text', text, 'onBehalfOf', on_behalf_of))`;
