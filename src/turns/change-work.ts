import type { Caller } from '../accounts/account.js';
import { chooseWork } from '../conversations/topic-work.js';
import { lockTopic } from '../conversations/topics.js';
import { type Database, transaction } from '../platform/postgres/database.js';
import type { WorkflowsToWake } from './turn.js';
import { endWaits } from './waits.js';

/** A person's choice of repositories or profile. Work that was deferred is tried again, since this may be its mend. */
export function changeWork(
  db: Database,
  topicId: string,
  by: Caller,
  choice: { repos?: string[]; profile?: string | null },
): Promise<WorkflowsToWake> {
  return transaction(db, async (tx) => {
    const topic = await lockTopic(tx, topicId);
    await chooseWork(tx, topic, by, choice);
    await endWaits(tx, { agentId: topic.agentId, topicId, kind: 'deferred' });
    return { topicIds: [topicId] };
  });
}
