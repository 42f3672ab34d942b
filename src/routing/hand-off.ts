import { type Caller, systemAccounts } from '../accounts/account.js';
import type { Topic } from '../conversations/topic.js';
import { handOffNote } from '../turns/hand-off-note.js';
import type { Disturbed } from '../turns/turn.js';
import { managerOf, namedAgent } from '../accounts/agents.js';
import { abandonAsks } from '../conversations/asks.js';
import { type Database, transaction, type Transaction } from '../platform/postgres/database.js';
import { passSubscriptions } from '../store/forge/pass-subscriptions.js';
import { readHistory } from '../turns/history.js';
import { closeItems, reassignItems } from '../turns/inbox.js';
import { addRoutingReason, lockIssueOfTopic } from '../conversations/issues.js';
import { latestSessionIds } from '../store/session/sessions.js';
import { postHandOffNote } from '../conversations/notices.js';
import { recordOwner } from '../subscriptions/ownership.js';
import { getTopic, lockTopic, moveTopic, noSuchTopic } from '../conversations/topics.js';
import { cancelOpenTurns } from '../turns/turns.js';

export interface HandOff {
  topic: Topic;
  manager: string;
  disturbed: Disturbed;
}

/** Moves a topic and its work to the Manager of `to`. Only the topic's own agent, or a person, may. */
export function handOff(db: Database, topicId: string, to: string, by: Caller): Promise<HandOff> {
  return transaction(db, async (tx) => {
    const issueId = await lockIssueOfTopic(tx, topicId);
    const before = await lockTopic(tx, topicId);
    const mayMove = by === 'admin' || by.kind === 'user' || by.id === before.agentId;
    if (!mayMove && by.id !== before.handedOffBy) throw noSuchTopic(topicId);

    const named = await namedAgent(tx, to, 'to');
    const manager = await managerOf(tx, named);
    const alreadyThere = before.channelId === manager.homeChannelId;
    // Whoever last handed it off may repeat that call, whose answer may have been lost, and no more.
    if (!mayMove && !alreadyThere) throw noSuchTopic(topicId);
    if (mayMove && issueId) await recordOwner(tx, { provider: 'linear', artifactId: issueId }, named.id);
    if (alreadyThere) return { topic: before, manager: manager.handle, disturbed: {} };

    // The open turn's items travel inside the note, which inherits the sessions that wait for them.
    const cancelled = await cancelOpenTurns(tx, before.agentId, topicId);
    const cutShort = cancelled[0] ? await closeItems(tx, cancelled[0].turnId, 'handed_off') : [];
    const waiting = [...new Set([...cutShort, ...(await closeUnreadNotes(tx, topicId))])];
    await abandonAsks(tx, { topicId, agentId: before.agentId });
    const move = { from: before.agentId, to: manager.id, topicId };
    const leftSubscriptionIds = await passSubscriptions(tx, move);
    await reassignItems(tx, move);
    await moveTopic(tx, before, manager.homeChannelId);
    await tx.query('UPDATE topics SET handed_off_by = $2 WHERE id = $1', [topicId, by === 'admin' ? null : by.id]);

    const topic = await getTopic(tx, topicId);
    const from = by === 'admin' ? 'An admin' : `@${by.handle}`;
    if (issueId) await addRoutingReason(tx, issueId, `${from} handed it to ${manager.handle}.`);
    await postHandOffNote(tx, topic, {
      text: handOffNote(
        { from, to: named.handle, manager: manager.handle },
        await readHistory(tx, topicId, manager.id),
      ),
      linearSessionIds: waiting.length > 0 ? waiting : await latestSessionIds(tx, topicId),
    });
    return {
      topic,
      manager: manager.handle,
      disturbed: { turns: cancelled, leftSubscriptionIds, topicIds: [topicId] },
    };
  });
}

/** The new note replaces them. Returns the Linear sessions that waited for their answer. */
async function closeUnreadNotes(tx: Transaction, topicId: string): Promise<string[]> {
  const { rows } = await tx.query<{ sessionIds: string[] }>(
    `UPDATE inbox_items item SET state = 'handed_off' FROM messages
     WHERE messages.id = message_id AND messages.topic_id = $1 AND author_id = $2 AND client_request_id LIKE 'hand-off/%'
       AND state IN ('pending', 'leased', 'parked')
     RETURNING linear_session_ids AS "sessionIds"`,
    [topicId, systemAccounts.doorsill.id],
  );
  return rows.flatMap(({ sessionIds }) => sessionIds);
}
