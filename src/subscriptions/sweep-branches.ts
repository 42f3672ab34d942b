import type { Logger } from 'pino';
import { messageOf } from '../platform/failures.js';
import { allowanceOf } from './sweep.js';
import { pullsOpenedSince } from '../providers/github/branch-pulls.js';
import type { Database } from '../platform/postgres/database.js';
import { linkByBranch, markBranchesChecked, repositoriesWithBranches } from './branches.js';
import { addToSweep, cutSweepShort } from './sweeps.js';
import { type Forges, githubOf } from '../forge/forges.js';
import { isRateLimit } from './refresh.js';

/** For lists that lag, and clocks that differ. */
const marginMs = 3_600_000;

/** Links pull requests whose `opened` webhook never came. The sweep then reads them, as it does any new subscription. */
export async function sweepBranches(db: Database, forges: Forges, log: Logger, sweepId: number): Promise<void> {
  const spent = new Set<string>();
  for (const repo of forges.readers.github ? await repositoriesWithBranches(db) : []) {
    const allowance = allowanceOf({ provider: 'github', repo: repo.full_name });
    if (spent.has(allowance)) continue;
    const counts = { requests: 0, notModified: 0, failures: 0 };
    try {
      const pulls = await pullsOpenedSince(githubOf(forges), repo, repo.checkedAt.getTime() - marginMs, counts);
      for (const pull of pulls) await linkByBranch(db, repo.id, pull);
      await markBranchesChecked(db, repo.id);
    } catch (error) {
      if (isRateLimit(error)) {
        spent.add(allowance);
        await cutSweepShort(db, sweepId, allowance, messageOf(error));
        continue;
      }
      counts.failures += 1;
      log.warn({ sweepId, target: repo.full_name }, `Could not list its pull requests. ${messageOf(error)}`);
    } finally {
      await addToSweep(db, sweepId, counts);
    }
  }
}
