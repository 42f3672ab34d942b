import { systemAccounts } from '../../accounts/account.js';
import type { Placement, SessionEvent } from '../../domain/session/event.js';
import { acknowledgement, droppedResponse, promptMark, type SessionUpdate } from '../../domain/session/updates.js';
import { addMember } from '../../accounts/channels.js';
import { type Database, transaction, type Transaction } from '../../platform/postgres/database.js';
import { postMessage } from '../messages.js';
import type { ServedTopic } from '../../conversations/topics.js';
import { answerFromLinear } from './answers.js';
import { lockIssue } from '../../conversations/issues.js';
import { type Arrival, placeSession } from './place.js';
import { lockSession } from './sessions.js';
import { isAnsweredSince, markSentAfterAll, queueSessionUpdate } from './updates.js';

/**
 * Gives the session a topic, if it has none, and posts the event's prompt there. One transaction, so that Linear
 * never gets a link to a conversation without its prompt. Null for a comment that has already come another way.
 */
export function deliverPrompt(db: Database, event: SessionEvent, arrival: Arrival): Promise<Placement | null> {
  const { sessionId, issue, thread, prompt } = event;
  return transaction(db, async (tx) => {
    if (thread && issue) {
      await lockIssue(tx, issue, prompt.writtenAt);
      if (await cameAnotherWay(tx, event)) return null;
    }
    const topic = await placeSession(tx, event, arrival);
    if (arrival.thought === 'sent') await markSentAfterAll(tx, sessionId, acknowledgement.cause);
    if (!(await takeOverFromComment(tx, event))) await post(tx, topic, event);
    await markPrompt(tx, topic.id, event);
    return { topicId: topic.id, agent: topic.agent, channel: topic.channel };
  });
}

/** Queues the activity that tells the session why its prompt goes to nobody. */
export function turnAway(db: Database, event: SessionEvent, closing: SessionUpdate): Promise<void> {
  return transaction(db, async (tx) => {
    await lockSession(tx, event);
    await queueSessionUpdate(tx, [event.sessionId], acknowledgement, 'skipped');
    await queueSessionUpdate(tx, [event.sessionId], promptMark(event.prompt.key), 'skipped');
    await queueSessionUpdate(tx, [event.sessionId], closing);
  });
}

async function post(tx: Transaction, topic: ServedTopic, event: SessionEvent): Promise<void> {
  const { sessionId, prompt } = event;
  await addMember(tx, topic.channelId, systemAccounts.linear.id);
  const answered =
    prompt.role === 'follow-up' || event.thread ? await answerFromLinear(tx, topic.id, event) : undefined;
  const { id } = await postMessage(tx, topic, {
    author: systemAccounts.linear,
    clientRequestId: prompt.key,
    text: prompt.text,
    onBehalfOf: prompt.author,
    sourceAt: prompt.writtenAt,
    linearSessionIds: [sessionId],
    onlyTo: answered?.onlyTo,
  });
  if (prompt.commentId) {
    await tx.query('INSERT INTO linear_prompt_comments VALUES ($1, $2) ON CONFLICT DO NOTHING', [prompt.commentId, id]);
  }
}

const otherMessageOfComment = `SELECT message_id FROM linear_prompt_comments JOIN messages ON messages.id = message_id
  WHERE comment_id = $1 AND client_request_id <> $2`;

/** A mention, as a session event. A label, through a sweep, which knows only a later time for it. */
async function cameAnotherWay(tx: Transaction, { sessionId, issue, prompt }: SessionEvent): Promise<boolean> {
  const { rowCount } = await (prompt.commentId
    ? tx.query(otherMessageOfComment, [prompt.commentId, prompt.key])
    : tx.query(
        `SELECT FROM linear_agent_sessions WHERE issue_id = $1 AND thread = '{}' AND created_at >= $2 AND id <> $3`,
        [issue?.id, prompt.writtenAt, sessionId],
      ));
  return rowCount !== 0;
}

/** If the mention's comment came first, the session gets its answer in the comment's place. */
async function takeOverFromComment(tx: Transaction, { sessionId, thread, prompt }: SessionEvent): Promise<boolean> {
  if (thread || !prompt.commentId) return false;
  const { rowCount } = await tx.query(
    `WITH other AS (${otherMessageOfComment}),
       taken AS (UPDATE inbox_items SET linear_session_ids = ARRAY[$3] WHERE message_id IN (SELECT message_id FROM other))
     SELECT FROM other`,
    [prompt.commentId, prompt.key, sessionId],
  );
  return rowCount !== 0;
}

/** Linear waits for an activity after a prompt. One that a stop has dropped gets no turn, so it is answered here. */
async function markPrompt(tx: Transaction, topicId: string, { sessionId, prompt }: SessionEvent): Promise<void> {
  const { key, role, writtenAt, enteredAt = writtenAt } = prompt;
  const stop = await tx.query('SELECT FROM topics WHERE id = $1 AND stopped_at >= $2', [topicId, writtenAt]);
  const isDropped = stop.rowCount === 1;
  const waits = !isDropped || !(await isAnsweredSince(tx, sessionId, enteredAt));
  const state = waits && role === 'follow-up' ? 'sent' : 'skipped';
  const isNew = await queueSessionUpdate(tx, [sessionId], promptMark(key), state);
  if (isNew && isDropped && waits) await queueSessionUpdate(tx, [sessionId], droppedResponse(key));
}
