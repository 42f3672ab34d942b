import DataLoader from 'dataloader';
import pTimeout from 'p-timeout';
import type { Queryable } from '../platform/postgres/database.js';
import type { Drop } from '../providers/webhook.js';
import { areWatched } from '../subscriptions/cursors.js';

/**
 * What it returns gives a drop for a repository that nobody watches. One query serves all the webhooks that came
 * together, and begins after they came, so it misses no subscription.
 */
export function unwatchedDropper(db: Queryable): (repoId: string) => Promise<Drop | undefined> {
  // Their webhooks are looked at in full and checked then, so asking here too would only add a query.
  const onceWatched = new Set<string>();
  const watched = new DataLoader<string, boolean | undefined>(
    (repoIds) => {
      const asked = areWatched(
        db,
        repoIds.map((repoId) => ({ repoId })),
      );
      return pTimeout(asked, { milliseconds: 1000 }).catch(() => repoIds.map(() => undefined));
    },
    { cache: false, batchScheduleFn: (run) => setImmediate(run) },
  );
  return async (repoId) => {
    const isWatched = onceWatched.has(repoId) || (await watched.load(repoId));
    if (isWatched) onceWatched.add(repoId);
    return isWatched === false ? { drop: 'unwatched', detail: `Nobody watches repository ${repoId}.` } : undefined;
  };
}
