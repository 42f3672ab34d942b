import type { Account } from '../accounts/account.js';
import { lockIssue } from '../conversations/issues.js';
import { isPosted, postMessage } from '../conversations/messages.js';
import { isBeforeStop } from '../conversations/recipients.js';
import { closeRepositoryAsk } from '../conversations/topic-work.js';
import type { ServedTopic } from '../conversations/topics.js';
import { type Database, transaction, type Transaction } from '../platform/postgres/database.js';
import { known, together } from '../platform/postgres/statement.js';
import { paragraphs } from '../platform/text.js';
import type { OriginEvent, Placement } from '../providers/origin-event.js';
import { lockOrigin } from '../status/origins.js';
import { acknowledgement, promptDropped, promptMark, type StatusUpdate } from '../status/update.js';
import { isAnsweredSince, queueUpdate, queueUpdates } from '../status/updates.js';
import { noteIfHeard, withdrawNotification } from '../subscriptions/heard-as-prompt.js';
import { answerFromOrigin } from './answer-from-origin.js';
import { lockGraph } from './epics/graphs.js';
import { followLinks, type Linked } from './epics/place-delegation.js';
import { type Arrival, placeOrigin } from './place.js';
import { cameAnotherWay, recordPromptComment, takeOverFromComment } from './prompt-comments.js';
import { mayAnswer } from './reply.js';

export interface PromptArrival extends Arrival {
  /** The system account that posts the prompt. */
  account: Account;
  /** The origins' creators in whose place the prompt's author may grant a permission. Null stands for no creator. */
  grantsFor: (string | null)[];
  linked?: Linked;
}

/**
 * Gives the origin a topic, if it has none, and posts the event's prompt there. One transaction, so that the origin
 * never gets a link to a conversation without its prompt. Null for a comment that has already come another way.
 */
export function deliverPrompt(db: Database, event: OriginEvent, arrival: PromptArrival): Promise<Placement | null> {
  const { issue, thread, prompt } = event;
  return transaction(db, async (tx) => {
    if (arrival.linked && 'childOf' in arrival.linked) await lockGraph(tx, arrival.linked.childOf);
    if (thread && issue) {
      await lockIssue(tx, issue, prompt.writtenAt);
      if (await cameAnotherWay(tx, event)) return null;
    }
    const { topic, isFirst } = await placeOrigin(tx, event, arrival);
    const takenOverId = isFirst ? undefined : await takeOverFromComment(tx, event);
    const messageId = takenOverId ?? (await post(tx, topic, event, arrival));
    if (prompt.guidance) await tx.query('UPDATE topics SET guidance = $2 WHERE id = $1', [topic.id, prompt.guidance]);
    await markPrompt(tx, topic, event, messageId);
    if (event.repository && issue) await withdrawNotification(tx, topic, issue.id, prompt.commentId);
    return { topicId: topic.id, agent: topic.agent, channel: topic.channel, messageId };
  });
}

/** Queues the update that tells the origin why its prompt goes to nobody. */
export function turnAway(db: Database, event: OriginEvent, closing: StatusUpdate): Promise<void> {
  return transaction(db, async (tx) => {
    if (event.issue) await lockIssue(tx, event.issue, event.prompt.writtenAt);
    await lockOrigin(tx, event);
    await queueUpdate(tx, [event.sessionId], acknowledgement, 'skipped');
    await queueUpdate(tx, [event.sessionId], promptMark(event.prompt.key), 'skipped');
    await queueUpdate(tx, [event.sessionId], closing);
  });
}

async function post(tx: Transaction, topic: ServedTopic, event: OriginEvent, arrival: PromptArrival): Promise<string> {
  const { sessionId, prompt } = event;
  const isReply = mayAnswer(event) && !(await isPosted(tx, arrival.account, prompt.key));
  const answered = isReply ? await answerFromOrigin(tx, topic.id, event, arrival.grantsFor) : undefined;
  const heard = event.repository && prompt.commentId ? await noteIfHeard(tx, topic, prompt.commentId) : undefined;
  const { id, outcome } = await postMessage(tx, topic, {
    author: arrival.account,
    clientRequestId: prompt.key,
    text: answered ? prompt.text : paragraphs(heard, prompt.context, prompt.text),
    onBehalfOf: prompt.author,
    sourceAt: prompt.writtenAt,
    originIds: [sessionId],
    onlyTo: answered?.onlyTo,
    filesFoundIn: prompt.filesFoundIn,
  });
  // This origin has not been shown the question, and would wait for it unawares.
  if (outcome === 'posted' && !answered && topic.asksForRepository) await closeRepositoryAsk(tx, topic.id);
  if (outcome === 'posted' && arrival.linked) await followLinks(tx, topic, { event, messageId: id }, arrival.linked);
  return id;
}

/** An origin waits for an update after a prompt. One that a stop has dropped gets no turn, so it is answered here. */
async function markPrompt(
  tx: Transaction,
  topic: ServedTopic,
  { sessionId, prompt }: OriginEvent,
  messageId: string,
): Promise<void> {
  const { key, role, commentId, writtenAt, enteredAt = writtenAt } = prompt;
  const isDropped = isBeforeStop(writtenAt, topic);
  const waits = !isDropped || !(await isAnsweredSince(tx, sessionId, enteredAt));
  const state = waits && role === 'follow-up' ? 'sent' : 'skipped';
  const { isNew } = await together(tx, {
    isNew: queueUpdates([sessionId], [{ update: promptMark(key), state }]),
    recorded: commentId ? recordPromptComment(commentId, messageId) : known(undefined),
  });
  if (isNew && isDropped && waits) await queueUpdate(tx, [sessionId], promptDropped(key));
}
