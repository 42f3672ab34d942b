import { type Caller, doorsillAccount, tokenOpens } from '../accounts/account.js';
import { managerOf, namedAgent } from '../accounts/agents.js';
import { abandonAsks } from '../conversations/asks.js';
import { addRoutingReason, lockIssueOfTopic } from '../conversations/issues.js';
import { postHandOffNote } from '../conversations/notices.js';
import type { Topic } from '../conversations/topic.js';
import { getTopic, lockTopic, moveTopic, noSuchTopic } from '../conversations/topics.js';
import { type Database, transaction, type Transaction } from '../platform/postgres/database.js';
import { waitingOrLatest } from '../status/audience.js';
import { recordOwner } from '../subscriptions/ownership.js';
import { passSubscriptions } from '../subscriptions/pass-subscriptions.js';
import { handOffNote } from '../turns/hand-off-note.js';
import { readHistory } from '../turns/history.js';
import { reassignItems } from '../turns/inbox.js';
import type { WorkflowsToWake } from '../turns/turn.js';
import { cancelOpenTurns } from '../turns/turns.js';
import { agentsWithTimers } from '../turns/untold-waits.js';
import { passWaits } from '../turns/waits.js';

export interface HandOff {
  topic: Topic;
  manager: string;
  toWake: WorkflowsToWake;
}

/** Moves a topic and its work to the Manager of `to`. Only the topic's own agent, or a person, may. */
export function handOff(db: Database, topicId: string, to: string, by: Caller): Promise<HandOff> {
  return transaction(db, async (tx) => {
    if (!tokenOpens(by, topicId)) throw noSuchTopic(topicId);
    const issue = await lockIssueOfTopic(tx, topicId);
    const before = await lockTopic(tx, topicId);
    const mayMove = by === 'admin' || by.kind === 'user' || by.id === before.agentId;
    if (!mayMove && by.id !== before.handedOffBy) throw noSuchTopic(topicId);

    const named = await namedAgent(tx, to, 'to');
    const manager = await managerOf(tx, named);
    const alreadyThere = before.channelId === manager.homeChannelId;
    // Whoever last handed it off may repeat that call, whose answer may have been lost, and no more.
    if (!mayMove && !alreadyThere) throw noSuchTopic(topicId);
    if (mayMove && issue) await recordOwner(tx, { provider: issue.provider, artifactId: issue.id }, named.id);
    if (alreadyThere) return { topic: before, manager: manager.handle, toWake: {} };

    const move = { from: before.agentId, to: manager.id, topicId };
    await passWaits(tx, move);
    // The open turn's items travel inside the note, which inherits the origins that wait for them.
    const cancelled = await cancelOpenTurns(tx, { agentId: before.agentId, topicId });
    const cutShort = await closeCarriedItems(tx, topicId, cancelled[0]?.turnId);
    await abandonAsks(tx, { topicId, agentId: before.agentId });
    // Before any cursor is locked: this can wait for an agent that is subscribing under the same name.
    await moveTopic(tx, before, manager.homeChannelId);
    const leftSubscriptionIds = await passSubscriptions(tx, move);
    await reassignItems(tx, move);
    await tx.query('UPDATE topics SET handed_off_by = $2 WHERE id = $1', [topicId, by === 'admin' ? null : by.id]);

    const topic = await getTopic(tx, topicId);
    const from = by === 'admin' ? 'An admin' : `@${by.handle}`;
    if (issue) await addRoutingReason(tx, issue.id, `${from} handed it to ${manager.handle}.`);
    const note = await postHandOffNote(tx, topic, {
      text: handOffNote(
        { from, to: named.handle, manager: manager.handle },
        await readHistory(tx, topicId, manager.id),
      ),
      originIds: await waitingOrLatest(tx, topicId, [...new Set(cutShort.flatMap(({ originIds }) => originIds))]),
    });
    await tx.query('UPDATE inbox_items SET carried_by = $2 WHERE id = ANY ($1)', [
      cutShort.map(({ id }) => id),
      note.id,
    ]);
    return {
      topic,
      manager: manager.handle,
      toWake: {
        turns: cancelled,
        leftSubscriptionIds,
        topicIds: [topicId],
        agentIds: await agentsWithTimers(tx, manager.id),
      },
    };
  });
}

/**
 * Closes what the new note carries on: the messages of the cancelled turn, and earlier notes that nobody has read.
 * Notifications move with their subscriptions instead.
 */
async function closeCarriedItems(
  tx: Transaction,
  topicId: string,
  turnId: string | undefined,
): Promise<{ id: string; originIds: string[] }[]> {
  const { rows } = await tx.query<{ id: string; originIds: string[] }>(
    `UPDATE inbox_items item SET state = 'handed_off' FROM messages
     WHERE messages.id = message_id AND item.topic_id = $1 AND state IN ('pending', 'leased', 'parked')
       AND ((turn_id = $3 AND state = 'leased') OR (author_id = $2 AND client_request_id LIKE 'hand-off/%'))
     RETURNING item.id, linear_session_ids AS "originIds"`,
    [topicId, doorsillAccount.id, turnId],
  );
  return rows;
}
