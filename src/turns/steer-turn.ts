// What people write during a turn: it joins the turn, or they interrupt that.
import type { Account } from '../accounts/account.js';
import { filesAwaitedMs, handOverFiles } from '../conversations/files/attachments.js';
import { isPersonsMessageSql } from '../conversations/messages.js';
import { lockTopic } from '../conversations/topics.js';
import { Refusal } from '../platform/failures.js';
import {
  type Database,
  prepared,
  type Queryable,
  type Transaction,
  transaction,
} from '../platform/postgres/database.js';
import { run } from '../platform/postgres/statement.js';
import { anyPublicOriginSql, waitingOriginIds } from '../status/audience.js';
import { turnStarted } from '../status/update.js';
import { queueUpdate } from '../status/updates.js';
import { holdsSql } from '../status/waiting.js';
import { countAutomaticTurn } from './automatic-turns.js';
import { leaseItems, returnItems } from './inbox.js';
import {
  type InboxItem,
  type ItemFile,
  itemsForTurn,
  type Offer,
  type TurnKey,
  turnLimits,
  type WorkflowsToWake,
} from './turn.js';
import { cancelOpenTurns, getOwnTurn, lockTurn, type TurnRow } from './turns.js';

export interface Steer {
  items: InboxItem[];
  files: ItemFile[];
  toWake: WorkflowsToWake;
}

export async function markSteerable(db: Queryable, turnId: string, agentId: string): Promise<void> {
  await db.query('UPDATE turns SET is_steerable = true WHERE id = $1 AND agent_id = $2 AND NOT is_steerable', [
    turnId,
    agentId,
  ]);
}

/**
 * Makes people's new messages part of an open turn. With `known`, it also returns those that joined earlier and are
 * not listed. Nothing joins if `beforeCommit` throws.
 */
export async function joinMessages(
  db: Database,
  agent: Account,
  turnId: string,
  {
    known,
    beforeCommit,
    onHeld,
  }: { known?: string[]; beforeCommit: () => void; onHeld: (milliseconds: number) => void },
): Promise<Steer | undefined> {
  const { topicId } = openOnly(await getOwnTurn(db, turnId, agent.id));
  // Each poll of an agent looks here whenever any of its topics has news, so this takes no lock.
  if ((await findJoining(db, turnId, known)).length === 0) return undefined;
  const heldMs = await filesAwaitedMs(db, topicId);
  if (heldMs > 0) {
    onHeld(heldMs);
    return undefined;
  }

  return transaction(db, async (tx) => {
    const topic = await lockTopic(tx, topicId);
    openOnly(await lockTurn(tx, turnId));
    const chosen = itemsForTurn(await findJoining(tx, turnId, known));
    if (chosen.length === 0) return undefined;
    const ids = chosen.map(({ id }) => id);
    const { items } = await run(tx, leaseItems(turnId, ids));
    await tx.query('UPDATE inbox_items SET joined_turn_id = $1 WHERE id = ANY ($2)', [turnId, ids]);
    await countAutomaticTurn(tx, topic, [{ causedBy: 'person', wasOffered: false }], Infinity);
    await queueUpdate(tx, await waitingOriginIds(tx, topicId, agent.id), turnStarted(turnId, agent.handle, 1));
    const files = await handOverFiles(tx, ids);
    beforeCommit();
    return { items, files, toWake: { topicIds: [topicId] } };
  });
}

const isPublicSql = (item: string): string => anyPublicOriginSql(`origins.id = ANY (${item}.linear_session_ids)`);

/**
 * Nothing joins a turn whose item has to go alone, since it would be parked with that. Nor does anything join while
 * the work is to wait, or a turn could be kept going past a pause or a budget. A message whose answer is public
 * joins only a turn whose agent has been told that.
 */
async function findJoining(db: Queryable, turnId: string, known: string[] | undefined): Promise<Offer[]> {
  const { rows } = await db.query<Offer>(
    prepared(`SELECT item.id, size_bytes AS "sizeBytes", 0 AS "failedAttempts"
     FROM turns JOIN inbox_items item USING (agent_id, topic_id)
     WHERE turns.id = $1 AND item.state IN ('pending', 'leased') AND (
       (item.state = 'leased' AND joined_turn_id = $1 AND item.id <> ALL ($2::uuid[]) AND $2 IS NOT NULL)
       OR (item.state = 'pending' AND ${isPersonsMessageSql} AND failed_attempts = 0
         AND (NOT ${isPublicSql('item')} OR EXISTS (SELECT FROM inbox_items own WHERE turn_id = $1 AND ${isPublicSql('own')}))
         AND (SELECT count(*) FROM inbox_items WHERE turn_id = $1 AND joined_turn_id = $1) < $5
         AND NOT EXISTS (SELECT FROM inbox_items WHERE turn_id = $1 AND state = 'leased' AND failed_attempts >= $3)
         AND NOT EXISTS (SELECT FROM waits WHERE ${holdsSql('turns.agent_id', 'turns.topic_id')} AND trial_turn_id IS DISTINCT FROM $1)))
     ORDER BY source_at, position LIMIT $4`),
    [turnId, known, turnLimits.attemptsTogether, turnLimits.items, turnLimits.joined],
  );
  return rows;
}

function openOnly(turn: TurnRow | undefined): TurnRow {
  if (turn?.state === 'open' && turn.leaseMs > 0) return turn;
  throw new Refusal('conflict', 'This turn is over, so new messages go to the next.');
}

/** Items that joined the turn and never reached its agent go back to the inbox, as if they had not been offered. */
export async function returnUnheard(tx: Transaction, turnId: string, heard: string[]): Promise<void> {
  await tx.query(
    `UPDATE inbox_items SET state = 'pending', turn_id = NULL
     WHERE turn_id = $1 AND state = 'leased' AND joined_turn_id = $1 AND id <> ALL ($2::uuid[])`,
    [turnId, heard],
  );
}

/** Cancels each turn that a person's message is queued behind. The next turn has its items and that message. */
export function interruptTopic(db: Database, topicId: string): Promise<TurnKey[]> {
  return transaction(db, async (tx) => {
    await lockTopic(tx, topicId);
    const { rows } = await tx.query<{ agentId: string }>(
      `SELECT DISTINCT agent_id AS "agentId" FROM inbox_items WHERE topic_id = $1 AND state = 'pending' AND ${isPersonsMessageSql}`,
      [topicId],
    );
    const turns = [];
    for (const { agentId } of rows) turns.push(...(await cancelOpenTurns(tx, { agentId, topicId })));
    for (const { turnId } of turns) {
      await refuseIfStillQueued(tx, turnId);
      await returnItems(tx, turnId);
    }
    return turns;
  });
}

/** An interrupt that would not bring the message any sooner would only throw work away. */
async function refuseIfStillQueued(tx: Transaction, turnId: string): Promise<void> {
  const { rows } = await tx.query<{ reason: string }>(
    `SELECT reason FROM turns JOIN waits ON ${holdsSql('turns.agent_id', 'turns.topic_id')}
     WHERE turns.id = $1 AND trial_turn_id IS DISTINCT FROM $1
     UNION ALL SELECT 'Its item has failed before, and is tried alone.' FROM inbox_items
     WHERE turn_id = $1 AND state = 'leased' AND failed_attempts >= $2`,
    [turnId, turnLimits.attemptsTogether],
  );
  if (rows[0])
    throw new Refusal(
      'conflict',
      `The turn goes on, since your message could not follow it at once. ${rows[0].reason}`,
    );
}
