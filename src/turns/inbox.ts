import { keptElsewhereSql } from '../accounts/runners.js';
import { filesAwaitedSql } from '../conversations/files/attachments.js';
import { isPersonsMessageSql, messageJson } from '../conversations/messages.js';
import type { Message } from '../conversations/topic.js';
import { prepared, type Queryable, type Transaction } from '../platform/postgres/database.js';
import { allRows, mapResult, type Statement } from '../platform/postgres/statement.js';
import { holdsSql } from '../status/waiting.js';
import type { Notification } from '../subscriptions/notification.js';
import { isTrialFreeSql } from './trials.js';
import { type InboxItem, turnLimits } from './turn.js';

export interface PendingItem {
  id: string;
  sizeBytes: number;
  failedAttempts: number;
  /** Those that failed, and those that were forgiven. */
  earlierAttempts: number;
  /** Some turn has held it, perhaps one that was deferred or interrupted. */
  wasOffered: boolean;
  causedBy: 'person' | 'machine' | null;
  hasFiles: boolean;
}

const offerable = `state = 'pending' AND wait_id IS NULL
  AND NOT EXISTS (SELECT FROM waits WHERE ${holdsSql('inbox_items.agent_id', 'inbox_items.topic_id')} AND NOT ${isTrialFreeSql})
  AND NOT EXISTS (
  SELECT FROM turns WHERE holds_topic AND turns.agent_id = inbox_items.agent_id AND turns.topic_id = inbox_items.topic_id)
  AND NOT EXISTS (SELECT FROM asks WHERE topic_id = inbox_items.topic_id AND asks.agent_id = inbox_items.agent_id
    AND chooses_repository AND asks.state = 'open')
  AND NOT EXISTS (SELECT FROM topics WHERE id = inbox_items.topic_id AND (is_stopped OR (is_at_cap AND NOT EXISTS (
    SELECT FROM inbox_items said WHERE said.topic_id = topics.id AND said.agent_id = inbox_items.agent_id
      AND said.state = 'pending' AND said.caused_by = 'person'))))`;

/** Each `CASE` is decided once, and mostly spares a look-up for each item. */
const dueAt = `greatest(held_until,
  CASE WHEN EXISTS (SELECT FROM file_transfers WHERE awaited_until IS NOT NULL) THEN ${filesAwaitedSql('inbox_items.topic_id')} END,
  CASE WHEN EXISTS (SELECT FROM runners WHERE agent_id = $1 AND id IS DISTINCT FROM $2)
    THEN ${keptElsewhereSql('$1', 'inbox_items.topic_id', '$2')} END)`;

/**
 * The first few of the topics in which the agent is free to take a turn: those in which a person has written, and then
 * those that have waited longest. What a full turn left over waits anew, so that a busy topic takes turns with the rest.
 * Last comes work that is held, or kept for other runners, with how long it is until that is due.
 */
export async function findTopicsWithWork(
  db: Queryable,
  agentId: string,
  runnerId: string | undefined,
): Promise<{ topicId: string; heldMs: number }[]> {
  const { rows } = await db.query<{ topicId: string; heldMs: number }>(
    prepared(`SELECT topic_id AS "topicId", "heldMs" FROM (
       SELECT topic_id, min(greatest(ceil(extract(epoch FROM ${dueAt} - now()) * 1000), 0))::float8 AS "heldMs",
         bool_or(${isPersonsMessageSql}) AS has_prompt, min(created_at) AS since, min(position) AS position
       FROM inbox_items WHERE agent_id = $1 AND ${offerable}
         -- Implied by the rest, but this is decided once and spares the scan.
         AND NOT EXISTS (SELECT FROM waits WHERE ${holdsSql('$1', '$1')} AND NOT ${isTrialFreeSql})
       GROUP BY topic_id) work
     ORDER BY "heldMs",
       -- After a trial has failed, the topics take turns at the next, in case the fault lies with one of them.
       CASE WHEN EXISTS (SELECT FROM waits WHERE ${holdsSql('$1', '$1')} AND trials > 0)
         THEN (SELECT max(started_at) FROM turns WHERE topic_id = work.topic_id) END NULLS FIRST,
       has_prompt DESC NULLS LAST,
       greatest(since, (SELECT max(started_at) FROM turns
         WHERE topic_id = work.topic_id AND started_at > since AND agent_id = $1 AND state = 'completed')),
       position
     -- As many as a runner leases at once. Only the first may have a trial.
     LIMIT CASE WHEN EXISTS (SELECT FROM waits WHERE ${holdsSql('$1', '$1')}) THEN 1 ELSE 4 END`),
    [agentId, runnerId],
  );
  return rows;
}

/** Each agent that could take a turn now, with how long it has left that work and whether it is busy with other work. */
export async function findUntakenWork(db: Queryable): Promise<{ agent: string; seconds: number; isBusy: boolean }[]> {
  const { rows } = await db.query<{ agent: string; seconds: number; isBusy: boolean }>(
    `SELECT handle AS agent, extract(epoch FROM now() - since)::float8 AS seconds,
       EXISTS (SELECT FROM turns WHERE agent_id = accounts.id AND holds_topic) AS "isBusy"
     FROM (SELECT agent_id, min(created_at) AS since FROM inbox_items WHERE ${offerable} GROUP BY agent_id) waiting
       JOIN accounts ON id = agent_id ORDER BY since`,
  );
  return rows;
}

/**
 * Once one held item is due the others go with it, so that a review whose parts came apart is still one turn.
 * If there is more than one turn can hold, messages go before notifications.
 */
export function selectOfferableItems(agentId: string, topicId: string): Statement<PendingItem[]> {
  return allRows<PendingItem>(
    `WITH waiting AS (SELECT * FROM inbox_items WHERE agent_id = $1 AND topic_id = $2 AND ${offerable})
     SELECT id, size_bytes AS "sizeBytes", failed_attempts AS "failedAttempts", caused_by AS "causedBy",
       failed_attempts + forgiven_attempts AS "earlierAttempts", turn_id IS NOT NULL AS "wasOffered",
       EXISTS (SELECT FROM attachments WHERE holder_id = coalesce(message_id, notification_id)) AS "hasFiles" FROM waiting
     WHERE (held_until IS NULL OR (SELECT min(held_until) FROM waiting) <= clock_timestamp())
       AND coalesce(${filesAwaitedSql('$2')} <= clock_timestamp(), true)
     ORDER BY message_id IS NULL
       AND (SELECT count(*) > ${turnLimits.items} OR sum(size_bytes) > ${turnLimits.bytes} FROM waiting),
       source_at, position LIMIT ${turnLimits.items}`,
    [agentId, topicId],
  );
}

export interface ItemRow {
  id: string;
  message: Message;
  notification: Notification | null;
}

export function asItem({ id, message, notification }: ItemRow): InboxItem {
  return notification ? { id, type: 'forge', notification } : { id, type: 'message', message };
}

export interface LeasedItems {
  items: InboxItem[];
  /** Those that wait for an answer to any of them. */
  originIds: string[];
}

/** Returns them in the order that is given. */
export function leaseItems(turnId: string, itemIds: string[]): Statement<LeasedItems> {
  const leased = allRows<ItemRow & { originIds: string[] }>(
    `UPDATE inbox_items item SET state = 'leased', turn_id = $1 WHERE id = ANY ($2)
     RETURNING id, linear_session_ids AS "originIds",
       (SELECT ${messageJson} FROM messages JOIN accounts ON accounts.id = author_id WHERE messages.id = message_id) AS message,
       (SELECT content FROM forge_notifications WHERE id = notification_id) AS notification`,
    [turnId, itemIds],
  );
  return mapResult(leased, (rows) => ({
    items: rows.toSorted((one, other) => itemIds.indexOf(one.id) - itemIds.indexOf(other.id)).map(asItem),
    originIds: originsOf(rows),
  }));
}

/** Takes a turn's items out of the inbox for good, and returns the origins that wait for their answer. */
export function closeItems(turnId: string, state: 'done' | 'parked'): Statement<string[]> {
  const closed = allRows<{ originIds: string[] }>(
    `UPDATE inbox_items SET state = $2 WHERE turn_id = $1 AND state = 'leased' RETURNING linear_session_ids AS "originIds"`,
    [turnId, state],
  );
  return mapResult(closed, originsOf);
}

function originsOf(items: { originIds: string[] }[]): string[] {
  return [...new Set(items.flatMap(({ originIds }) => originIds))];
}

/** Whether any item that the turn was the last to hold waits for another. */
export async function hasPendingItems(db: Queryable, turnId: string): Promise<boolean> {
  const query = `SELECT FROM inbox_items WHERE turn_id = $1 AND state IN ('pending', 'leased') LIMIT 1`;
  return (await db.query(query, [turnId])).rowCount === 1;
}

export async function countFailedAttempt(tx: Transaction, turnId: string): Promise<void> {
  await tx.query(
    `UPDATE inbox_items SET failed_attempts = failed_attempts + 1, last_failed_turn_id = $1
     WHERE turn_id = $1 AND state = 'leased'`,
    [turnId],
  );
}

export async function returnItems(tx: Transaction, turnId: string): Promise<void> {
  await tx.query(`UPDATE inbox_items SET state = 'pending' WHERE turn_id = $1 AND state = 'leased'`, [turnId]);
}

/** Gives an agent's unfinished items, in one topic or in all, a fresh start with another agent. */
export async function reassignItems(
  tx: Transaction,
  move: { from: string; to: string; topicId?: string },
): Promise<void> {
  const unfinished = `item.agent_id = $1 AND ($3::uuid IS NULL OR item.topic_id = $3)
    AND item.state IN ('pending', 'leased', 'parked')`;
  const values = [move.from, move.to, move.topicId];
  // Nobody is sent their own message, or one that they already have.
  await tx.query(
    `UPDATE inbox_items item SET state = 'handed_off' WHERE ${unfinished} AND $1 <> $2::uuid AND (
       EXISTS (SELECT FROM messages WHERE id = item.message_id AND author_id = $2)
       OR EXISTS (SELECT FROM inbox_items WHERE message_id = item.message_id AND agent_id = $2))`,
    values,
  );
  await tx.query(
    `UPDATE inbox_items item SET agent_id = $2, state = 'pending', failed_attempts = 0, forgiven_attempts = 0,
       turn_id = NULL, wait_id = NULL
     WHERE ${unfinished}`,
    values,
  );
}

export async function findFirstLeasedItemId(
  db: Queryable,
  agentId: string,
  topicId: string,
): Promise<string | undefined> {
  const { rows } = await db.query<{ id: string }>(
    `SELECT id FROM inbox_items WHERE agent_id = $1 AND topic_id = $2 AND state = 'leased' ORDER BY source_at, position LIMIT 1`,
    [agentId, topicId],
  );
  return rows[0]?.id;
}
