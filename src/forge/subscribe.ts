import type { Account } from '../domain/accounts.js';
import type { Wanted } from '../domain/forge/reader.js';
import type { Subscription } from '../domain/forge/subscription.js';
import type { Database } from '../store/database.js';
import { addSubscription, getSubscription } from '../store/forge/subscriptions.js';
import { type Forges, readerFor } from './forges.js';
import { refresh } from './refresh.js';

export type Subscribing = Wanted & { topicId?: string };

/**
 * Commits first and reads after, so that no change falls between the two. If the read fails, a repeat of this call
 * or the next sweep makes it. `toWake` are the earlier subscribers to whom the read brought news.
 */
export async function subscribe(
  db: Database,
  { readers }: Forges,
  agent: Account,
  wanted: Subscribing,
): Promise<{ subscription: Subscription; created: boolean; toWake: string[] }> {
  const target = await readerFor(readers, wanted.provider).locate(wanted);
  const { id, cursorId, created } = await addSubscription(db, agent, target, wanted.topicId);
  const read = await refresh(db, readers, { cursorId, part: 'whole' });
  return { subscription: await getSubscription(db, agent.id, id), created, toWake: read?.toWake ?? [] };
}
