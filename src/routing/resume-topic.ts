import { randomUUID } from 'node:crypto';
import type { Caller } from '../accounts/account.js';
import { postNotice } from '../conversations/notices.js';
import { canSee, lockTopic, type ServedTopic } from '../conversations/topics.js';
import { Refusal } from '../platform/failures.js';
import { type Database, transaction, type Transaction } from '../platform/postgres/database.js';
import { reassignItems } from '../turns/inbox.js';
import type { WorkflowsToWake } from '../turns/turn.js';

/** Lifts a locked topic's stop and its cap, as a person's message would. `did` is what the person did instead. */
export async function resumeTopic(tx: Transaction, topic: ServedTopic, by: Caller, did: string): Promise<void> {
  if (!topic.isStopped && !topic.isAtCap) return;
  await tx.query('UPDATE topics SET is_stopped = false, is_at_cap = false, automatic_turns = 0 WHERE id = $1', [
    topic.id,
  ]);
  await postNotice(
    tx,
    topic,
    `resume/${randomUUID()}`,
    `Resumed by ${by === 'admin' ? 'an admin' : by.handle}, who ${did}.`,
  );
}

/**
 * Puts a dropped message back in its inboxes, so it keeps its author, its files and the origins that wait for its answer.
 * A repeat finds nothing dropped, and changes nothing.
 */
export function resendMessage(
  db: Database,
  { topicId, messageId }: { topicId: string; messageId: string },
  by: Caller,
): Promise<{ resent: boolean; toWake: WorkflowsToWake }> {
  return transaction(db, async (tx) => {
    const topic = await lockTopic(tx, topicId);
    const known = await tx.query('SELECT FROM messages WHERE id = $1 AND topic_id = $2', [messageId, topicId]);
    if (known.rowCount === 0) throw new Refusal('not-found', `${topic.name} has no message ${messageId}.`);
    const { rows } = await tx.query<{ agentId: string }>(
      `UPDATE inbox_items SET state = 'pending', failed_attempts = 0, forgiven_attempts = 0, turn_id = NULL, joined_turn_id = NULL
       WHERE message_id = $1 AND state = 'dropped' RETURNING agent_id AS "agentId"`,
      [messageId],
    );
    if (rows.length === 0) return { resent: false, toWake: {} };
    // The topic may have been handed off since, or an agent removed.
    for (const { agentId } of rows)
      if (!(await canSee(tx, topicId, agentId))) await reassignItems(tx, { from: agentId, to: topic.agentId, topicId });
    await resumeTopic(tx, topic, by, 'sent a dropped message again');
    return { resent: true, toWake: { topicIds: [topicId] } };
  });
}
