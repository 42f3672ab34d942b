import type { Account } from '../accounts/account.js';
import { findAgentIds } from '../accounts/agents.js';
import { addMember } from '../accounts/channels.js';
import { Refusal } from '../platform/failures.js';
import { firstRow, known, type Statement, together, write } from '../platform/postgres/statement.js';
import { fileLimits, linkedFileIds } from '../platform/shared/files.js';
import { arraySql, type Queryable, theRow, type Transaction } from '../platform/postgres/database.js';
import type { FoundIn } from '../providers/file-host.js';
import { providerIds, providers } from '../providers/provider.js';
import { attachOwnFiles, attachProviderFiles } from './files/attachments.js';
import { type Addressed, calledHandles, decideReception } from './recipients.js';
import { addGuest, type ServedTopic } from './topics.js';

export interface NewMessage extends Addressed {
  clientRequestId: string;
  onBehalfOf?: string | null;
  /** The origins that wait for its answer. */
  originIds?: string[];
  /** For a provider's text: where each of its files was found. */
  filesFoundIn?: Record<string, FoundIn>;
}

export interface Posted {
  id: string;
  outcome: 'posted' | 'replayed';
}

/**
 * Posts into a locked topic, and into the inboxes of those who receive it. Its author joins the channel.
 * The constraint decides what is a replay, so concurrent callers agree. `alongside` shares its round trip.
 */
export async function postMessage(
  tx: Transaction,
  topic: ServedTopic,
  message: NewMessage,
  alongside: Statement<unknown> = known(undefined),
): Promise<Posted> {
  const { author, clientRequestId, text, onBehalfOf, sourceAt, originIds = [] } = message;
  const reception = decideReception(message, topic, await findAgentIds(tx, calledHandles(message)));
  const { inserted } = await together(tx, {
    alongside,
    joined: addMember(topic.channelId, author.id),
    inserted: firstRow<{ id: string }>(
      `INSERT INTO messages (topic_id, author_id, client_request_id, text, on_behalf_of, source_at)
       VALUES ($1, $2, $3, $4, $5, coalesce($6, clock_timestamp()))
       ON CONFLICT (author_id, client_request_id) DO NOTHING
       RETURNING id, topic_id, source_at, octet_length(text) AS size_bytes`,
      [topic.id, author.id, clientRequestId, text, onBehalfOf, sourceAt],
    ),
    received: write(
      `INSERT INTO inbox_items (agent_id, topic_id, message_id, source_at, size_bytes, linear_session_ids, caused_by, state)
       SELECT unnest(${arraySql(1, 'uuid')}), topic_id, id, source_at, size_bytes, $2, $3, $4 FROM "_inserted"`,
      [reception.agentIds, originIds, reception.causedBy, reception.itemState],
    ),
  });
  const id = inserted?.id;
  if (!id) {
    const query = 'SELECT id FROM messages WHERE author_id = $1 AND client_request_id = $2';
    return { id: theRow(await tx.query<{ id: string }>(query, [author.id, clientRequestId])).id, outcome: 'replayed' };
  }

  await attachFiles(tx, { id, topicId: topic.id }, message);
  for (const guestId of reception.guestIds) await addGuest(tx, topic.id, guestId);
  if (reception.liftsStop) await tx.query('UPDATE topics SET is_stopped = false WHERE id = $1', [topic.id]);
  if (topic.isBlocked && reception.causedBy === 'person' && reception.itemState === 'pending')
    await tx.query(`DELETE FROM waits WHERE topic_id = $1 AND kind = 'blocked'`, [topic.id]);
  return { id, outcome: 'posted' };
}

/** A provider's files are fetched only for its own text, or one provider's users could read the other's. */
async function attachFiles(
  tx: Transaction,
  holder: { id: string; topicId: string },
  { author, text, filesFoundIn }: NewMessage,
): Promise<void> {
  const provider = providerIds.find((id) => providers[id].bridgeHandle === author.handle);
  if (provider) return attachProviderFiles(tx, holder, { provider, text, foundIn: (link) => filesFoundIn?.[link] });
  const attached = await attachOwnFiles(tx, holder, author.id, linkedFileIds(text));
  if (attached > fileLimits.perMessage && author.kind === 'user')
    throw new Refusal(
      'invalid',
      `text: A message can have ${fileLimits.perMessage} files, and this links to ${attached}.`,
    );
}

export async function isPosted(db: Queryable, author: Account, clientRequestId: string): Promise<boolean> {
  const query = 'SELECT FROM messages WHERE author_id = $1 AND client_request_id = $2';
  return (await db.query(query, [author.id, clientRequestId])).rowCount === 1;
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

/** SQL over `inbox_items`: it is a message from a person. */
export const isPersonsMessageSql = `message_id IS NOT NULL AND caused_by = 'person'`;

/** SQL over `inbox_items`: a person's message was dropped, and it is not one that a turn began with. */
export const isDroppedMessageSql = `state = 'dropped' AND ${isPersonsMessageSql} AND (turn_id IS NULL OR joined_turn_id IS NOT NULL)`;
