import type { Account } from '../accounts/account.js';
import { Refusal } from '../platform/failures.js';
import type { Wanted } from '../providers/reader.js';
import type { Subscription } from './subscription.js';
import type { Database } from '../platform/postgres/database.js';
import { addSubscription, getSubscription, removeSubscription } from './subscriptions.js';
import { configured, type Forges } from '../forge/forges.js';
import { locateTarget } from './locate.js';
import { refresh } from './refresh.js';

export type Subscribing = Wanted & {
  topicId?: string;
  /** It is the topic's own work: the agent becomes its owner, and is told of what has been said on it so far. */
  linked?: boolean;
};

/**
 * Commits first and reads after, so that no change falls between the two. If the read fails, a repeat of this call
 * or the next sweep makes it. `toWake` are the subscriptions to which the read brought news.
 */
export async function subscribe(
  db: Database,
  forges: Forges,
  agent: Account,
  wanted: Subscribing,
): Promise<{ subscription: Subscription; created: boolean; toWake: string[] }> {
  configured(forges.readers, wanted.provider);
  const target = await locateTarget(db, forges, agent, wanted);
  const { id, cursorId, created } = await addSubscription(db, agent, target, wanted);
  const read = await refresh(db, forges.readers, { cursorId, part: 'whole' }).catch(async (error: unknown) => {
    // No later read would fare better, and the agent is never told this subscription's ID.
    if (created && error instanceof Refusal) await removeSubscription(db, agent.id, id);
    throw error;
  });
  return { subscription: await getSubscription(db, agent.id, id), created, toWake: read?.toWake ?? [] };
}
