import type { Logger } from 'pino';
import { messageOf } from '../domain/failures.js';
import { pullsOpenedSince } from '../github/branch-pulls.js';
import type { Database } from '../store/database.js';
import { linkByBranch, markBranchesChecked, repositoriesWithBranches } from '../store/forge/branches.js';
import { addToSweep, cutSweepShort } from '../store/forge/sweeps.js';
import { type Forges, githubOf } from './forges.js';
import { isRateLimit } from './refresh.js';

/** For lists that lag, and clocks that differ. */
const marginMs = 3_600_000;

/** Links pull requests whose `opened` webhook never came. The sweep then reads them, as it does any new subscription. */
export async function sweepBranches(db: Database, forges: Forges, log: Logger, sweepId: number): Promise<void> {
  for (const repo of forges.readers.github ? await repositoriesWithBranches(db) : []) {
    const counts = { requests: 0, notModified: 0, failures: 0 };
    try {
      const pulls = await pullsOpenedSince(githubOf(forges), repo, repo.checkedAt.getTime() - marginMs, counts);
      for (const pull of pulls) await linkByBranch(db, repo.id, pull);
      await markBranchesChecked(db, repo.id);
    } catch (error) {
      if (isRateLimit(error)) return cutSweepShort(db, sweepId, 'github', messageOf(error));
      counts.failures += 1;
      log.warn({ sweepId, target: repo.full_name }, `Could not list its pull requests. ${messageOf(error)}`);
    } finally {
      await addToSweep(db, sweepId, counts);
    }
  }
}
