import type { Account } from '../accounts/account.js';
import { Refusal } from '../platform/failures.js';
import type { Database } from '../platform/postgres/database.js';
import { configured, type Forges } from '../providers/forges.js';
import type { Wanted } from '../providers/reader.js';
import { addSubscription } from './add-subscription.js';
import type { Committed } from './commit.js';
import { locateTarget } from './locate.js';
import { refresh } from './refresh.js';
import type { Subscription } from './subscription.js';
import { getSubscription, removeSubscription } from './subscriptions.js';
import { findWatched } from './watched.js';

export type Subscribing = Wanted & {
  topicId?: string;
  /** It is the topic's own work: the agent becomes its owner, and is told of what has been said on it so far. */
  linked?: boolean;
};

/**
 * Commits first and reads after, so that no change falls between the two. If the read fails, a repeat of this call
 * or the next sweep makes it. `toWake` and `topicIds` are those to which it brought news.
 */
export async function subscribe(
  db: Database,
  forges: Forges,
  agent: Account,
  wanted: Subscribing,
): Promise<{ subscription: Subscription; created: boolean } & Pick<Committed, 'toWake' | 'topicIds'>> {
  configured(forges.readers, wanted.provider);
  const target = await locateTarget(db, forges, agent, wanted);
  const { id, cursorId, created } = await addSubscription(db, agent, target, wanted);
  const read = await refresh(db, forges.readers, { cursorId, part: 'whole' }).catch(async (error: unknown) => {
    // No later read would fare better, and the agent is never told this subscription's ID.
    if (created && error instanceof Refusal) await removeSubscription(db, agent.id, id);
    throw error;
  });
  return {
    subscription: await readBack(db, agent, id),
    created,
    toWake: read?.toWake ?? [],
    topicIds: read?.topicIds ?? [],
  };
}

/**
 * For an artifact that the agent has just written on. One that it watches already is not read again, since the write's
 * own webhook tells the other subscribers.
 */
export async function subscribeUnlessWatching(
  db: Database,
  forges: Forges,
  agent: Account,
  wanted: Subscribing & { scope: 'artifact'; artifactId: string },
): ReturnType<typeof subscribe> {
  const watched = wanted.linked ? undefined : await findWatched(db, agent.id, wanted);
  if (watched?.artifactId !== wanted.artifactId) return subscribe(db, forges, agent, wanted);
  const { id, created } = await addSubscription(db, agent, watched, wanted);
  // It has unsubscribed in between.
  if (created) return subscribe(db, forges, agent, wanted);
  return { subscription: await readBack(db, agent, id), created, toWake: [], topicIds: [] };
}

/** The agent has yet to learn this ID, so "no such subscription" would tell it nothing. */
function readBack(db: Database, agent: Account, id: string): Promise<Subscription> {
  return getSubscription(db, agent.id, id).catch((error: unknown) => {
    if (!(error instanceof Refusal)) throw error;
    const why = 'You were removed, its topic was handed off, or you unsubscribed meanwhile.';
    throw new Refusal('not-found', `The subscription was made, but is no longer yours. ${why}`);
  });
}
