import type { Queryable } from '../platform/postgres/database.js';
import type { Drop } from '../providers/webhook.js';
import { areWatched } from '../subscriptions/cursors.js';
import { askTogether } from './ask-together.js';

/** What it returns gives a drop for a repository that nobody watches. */
export function unwatchedDropper(db: Queryable): (repoId: string) => Promise<Drop | undefined> {
  // Their webhooks are looked at in full and checked then, so asking here too would only add a query.
  const onceWatched = new Set<string>();
  const askIfWatched = askTogether<string, boolean | undefined>(
    (repoIds) =>
      areWatched(
        db,
        repoIds.map((repoId) => ({ repoId })),
      ),
    undefined,
  );

  return async (repoId) => {
    const isWatched = onceWatched.has(repoId) || (await askIfWatched(repoId));
    if (isWatched) onceWatched.add(repoId);
    return isWatched === false ? { drop: 'unwatched', detail: `Nobody watches repository ${repoId}.` } : undefined;
  };
}
