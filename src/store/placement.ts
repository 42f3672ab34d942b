import { systemAccounts } from '../domain/accounts.js';
import { Refusal } from '../domain/failures.js';
import { type Placement, type SessionEvent, sessionName } from '../domain/session-event.js';
import { acknowledgement, alreadyHandled, deliveryError, topicLink } from '../domain/session-updates.js';
import { getAgent, managerOf } from './agents.js';
import { addMember, findRoutingChannelId } from './channels.js';
import { type Database, type Queryable, transaction, type Transaction } from './database.js';
import { findIssueOfTopic, setIssueTopic } from './linear-issues.js';
import { lockSession, setSessionTopic } from './linear-sessions.js';
import { postMessage } from './messages.js';
import { findOwnerId } from './ownership.js';
import { queueSessionUpdate, wasSkipped } from './session-updates.js';
import { getOrCreateTopic, lockTopic, unusedTopicName } from './topics.js';

/**
 * Gives the session a topic, if it has none, and posts the event's prompt there. One transaction, so that
 * Linear never gets a link to a conversation without its prompt. `thoughtSent` false leaves the thought due.
 */
export function deliverPrompt(db: Database, event: SessionEvent, thoughtSent: boolean): Promise<Placement> {
  const { sessionId, prompt } = event;
  return transaction(db, async (tx) => {
    const { sessionTopicId, issueTopicId } = await lockSession(tx, event);
    const topic = await lockTopic(tx, sessionTopicId ?? issueTopicId ?? (await place(tx, event)));
    if (!sessionTopicId) {
      await setSessionTopic(tx, sessionId, topic.id);
      await queueSessionUpdate(tx, [sessionId], acknowledgement, thoughtSent ? 'sent' : 'due');
      await queueSessionUpdate(tx, [sessionId], topicLink);
    }
    await addMember(tx, topic.channelId, systemAccounts.linear.id);
    const { outcome } = await postMessage(tx, topic, {
      author: systemAccounts.linear,
      clientRequestId: prompt.key,
      text: prompt.text,
      onBehalfOf: prompt.author,
      sourceAt: prompt.writtenAt,
      linearSessionIds: [sessionId],
    });
    // Sent while Postgres was away, that thought has reopened a finished session, and no turn will close it.
    if (outcome === 'replayed' && thoughtSent && (await wasSkipped(tx, sessionId, acknowledgement.cause))) {
      await queueSessionUpdate(tx, [sessionId], alreadyHandled);
    }
    return { topicId: topic.id, agent: topic.agent, channel: topic.channel };
  });
}

/** Queues the error that tells the session why its prompt reached nobody. */
export function recordUndelivered(db: Database, event: SessionEvent, reason: string): Promise<void> {
  return transaction(db, async (tx) => {
    await lockSession(tx, event);
    await queueSessionUpdate(tx, [event.sessionId], acknowledgement, 'skipped');
    await queueSessionUpdate(tx, [event.sessionId], deliveryError(event.prompt.key, reason));
  });
}

async function place(tx: Transaction, event: SessionEvent): Promise<string> {
  const channelId = await resolveResponder(tx, event.issue?.id);
  const name = sessionName(event);
  let topicId = await getOrCreateTopic(tx, channelId, name);
  // A team's key can be given to another team, so two issues can have had one identifier.
  while (await findIssueOfTopic(tx, topicId)) {
    topicId = await getOrCreateTopic(tx, channelId, await unusedTopicName(tx, channelId, name));
  }
  if (event.issue) await setIssueTopic(tx, event.issue.id, topicId);
  return topicId;
}

/** The channel that takes an issue. It is given the issue's ID alone, so no text can sway it. */
async function resolveResponder(db: Queryable, issueId: string | undefined): Promise<string> {
  const ownerId = issueId && (await findOwnerId(db, { provider: 'linear', artifactId: issueId }));
  if (ownerId) return (await managerOf(db, await getAgent(db, ownerId))).homeChannelId;

  const routingChannelId = await findRoutingChannelId(db);
  if (routingChannelId) return routingChannelId;
  throw new Refusal(
    'conflict',
    'No agent is registered yet. An admin can add one with `doorsill agent add NAME`; then delegate this again.',
  );
}
