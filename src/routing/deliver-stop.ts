import { lockIssue, recordUndelegation } from '../conversations/issues.js';
import { lockTopic, type ServedTopic } from '../conversations/topics.js';
import { type Database, transaction, type Transaction } from '../platform/postgres/database.js';
import { run } from '../platform/postgres/statement.js';
import { type OriginEvent, providerOf, type Undelegation } from '../providers/origin-event.js';
import { providers } from '../providers/provider.js';
import { latestOriginIds } from '../status/audience.js';
import { selectUnsettledOrigins } from '../status/origins.js';
import { promptMark } from '../status/update.js';
import { isAnsweredSince, queueUpdate } from '../status/updates.js';
import { withdrawNotification } from '../subscriptions/heard-as-prompt.js';
import type { WorkflowsToWake } from '../turns/turn.js';
import { type Arrival, placeOrigin } from './place.js';
import { recordPromptComment } from './prompt-comments.js';
import { stopTopic } from './stop-topic.js';

/** A stop can come before its origin's first prompt, and then places the origin itself. */
export function deliverStop(db: Database, event: OriginEvent, lookup: Arrival['lookup']): Promise<WorkflowsToWake> {
  const { sessionId, prompt } = event;
  return transaction(db, async (tx) => {
    const { topic } = await placeOrigin(tx, event, { acknowledged: 'skipped', lookup });
    const isAnswered = await isAnsweredSince(tx, sessionId, prompt.writtenAt);
    await queueUpdate(tx, [sessionId], promptMark(prompt.key), isAnswered ? 'skipped' : 'sent');
    const toWake = await stopTopic(tx, topic, {
      key: prompt.key,
      by: `in ${providers[providerOf(event)].name}`,
      at: prompt.writtenAt,
      alsoTell: [sessionId],
    });
    if (event.repository) await keepFromNews(tx, topic, event);
    return toWake;
  });
}

/** Otherwise the topic would be notified of the stop's comment when it resumes. */
async function keepFromNews(tx: Transaction, topic: ServedTopic, { issue, prompt }: OriginEvent): Promise<void> {
  if (!issue || !prompt.commentId) return;
  const { rows } = await tx.query<{ id: string }>(
    `SELECT id FROM messages WHERE topic_id = $1 AND client_request_id LIKE 'stop/%' LIMIT 1`,
    [topic.id],
  );
  if (rows[0]) await run(tx, recordPromptComment(prompt.commentId, rows[0].id));
  await withdrawNotification(tx, topic, issue.id, prompt.commentId);
}

export function deliverUndelegation(db: Database, { issue, key, at, reason }: Undelegation): Promise<WorkflowsToWake> {
  return transaction(db, async (tx) => {
    const topicId = await lockIssue(tx, issue, at);
    await recordUndelegation(tx, issue.id, at);
    if (!topicId) return {};
    const topic = await lockTopic(tx, topicId);
    const latest = await latestOriginIds(tx, topicId);
    // Closing an issue whose work ended long ago must not add a comment to it.
    const alsoTell = reason
      ? (await run(tx, selectUnsettledOrigins({ originIds: latest }))).map(({ id }) => id)
      : latest;
    return stopTopic(tx, topic, { key, by: `because the issue was ${reason ?? 'un-delegated'}`, at, alsoTell });
  });
}
