import type { Logger } from 'pino';
import { messageOf } from '../platform/failures.js';
import type { Database } from '../platform/postgres/database.js';
import { codeHostOf, type Forges } from '../providers/forges.js';
import { codeProvider } from '../providers/provider.js';
import { linkByBranch, markBranchesChecked, repositoriesWithBranches } from './branches.js';
import { isRateLimit } from './refresh.js';
import { rateLimitBucketOf } from './sweep.js';
import { addFailure, addToSweep, cutSweepShort } from './sweeps.js';

/** For lists that lag, and clocks that differ. */
const marginMs = 3_600_000;

/** Links pull requests whose `opened` webhook never came. The sweep then reads them, as it does any new subscription. */
export async function sweepBranches(db: Database, forges: Forges, log: Logger, sweepId: number): Promise<void> {
  const spent = new Set<string>();
  for (const repository of forges.readers[codeProvider] ? await repositoriesWithBranches(db) : []) {
    const bucket = rateLimitBucketOf({ provider: codeProvider, repo: repository.repo });
    if (spent.has(bucket)) continue;
    const counts = { requests: 0, notModified: 0 };
    try {
      const pulls = await codeHostOf(forges).pullsOpenedSince(
        repository,
        repository.checkedAt.getTime() - marginMs,
        counts,
      );
      for (const pull of pulls) await linkByBranch(db, repository.id, pull);
      await markBranchesChecked(db, repository.id);
    } catch (error) {
      if (isRateLimit(error)) {
        spent.add(bucket);
        await cutSweepShort(db, sweepId, bucket, messageOf(error));
        continue;
      }
      await addFailure(db, sweepId, `the pull requests of ${repository.repo}`, messageOf(error));
      log.warn({ sweepId, target: repository.repo }, `Could not list its pull requests. ${messageOf(error)}`);
    } finally {
      await addToSweep(db, sweepId, counts);
    }
  }
}
