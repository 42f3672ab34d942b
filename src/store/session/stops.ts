import type { SessionEvent, Undelegation } from '../../domain/session/event.js';
import { promptMark } from '../../domain/session/updates.js';
import type { Disturbed } from '../../turns/turn.js';
import { type Database, transaction } from '../../platform/postgres/database.js';
import { stopTopic } from '../stop-topic.js';
import { lockTopic } from '../../conversations/topics.js';
import { lockIssue, recordUndelegation } from '../../conversations/issues.js';
import { type Arrival, placeSession } from './place.js';
import { latestSessionIds } from './sessions.js';
import { isAnsweredSince, queueSessionUpdate } from './updates.js';

/** A stop can come before its session's `created`, and then places the session itself. */
export function deliverStop(db: Database, event: SessionEvent, lookup: Arrival['lookup']): Promise<Disturbed> {
  const { sessionId, prompt } = event;
  return transaction(db, async (tx) => {
    const topic = await placeSession(tx, event, { thought: 'skipped', lookup });
    const isAnswered = await isAnsweredSince(tx, sessionId, prompt.writtenAt);
    await queueSessionUpdate(tx, [sessionId], promptMark(prompt.key), isAnswered ? 'skipped' : 'sent');
    return stopTopic(tx, topic, { key: prompt.key, by: 'in Linear', at: prompt.writtenAt, alsoTell: [sessionId] });
  });
}

export function deliverUndelegation(db: Database, { issue, key, at }: Undelegation): Promise<Disturbed> {
  return transaction(db, async (tx) => {
    const topicId = await lockIssue(tx, issue, at);
    await recordUndelegation(tx, issue.id, at);
    if (!topicId) return {};
    const topic = await lockTopic(tx, topicId);
    return stopTopic(tx, topic, {
      key,
      by: 'because the issue was un-delegated',
      at,
      alsoTell: await latestSessionIds(tx, topicId),
    });
  });
}
