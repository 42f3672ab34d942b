import { ifRefused } from '../platform/failures.js';
import type { Database } from '../platform/postgres/database.js';
import type { QueueRemoval } from '../providers/artifact.js';
import type { MergeReading } from '../providers/code-host.js';
import { codeHostOf, configured, type Forges } from '../providers/forges.js';
import { codeProvider } from '../providers/provider.js';
import { emptySnapshot } from '../providers/snapshot.js';
import { commitObservation, type Committed } from './commit.js';
import { beginLooks, type DueLook, endLook, lookWaitsSeconds } from './looks.js';

/** Asks the host about a repository's due pull requests, and commits its answers. Each is due again if it has none yet. */
export async function lookAtPullRequests(db: Database, forges: Forges, repoId: string): Promise<Committed[]> {
  const { due, ticket } = await beginLooks(db, repoId);
  const readings = await codeHostOf(forges)
    .readMergeability(due.map(({ cursor }) => cursor))
    // A sweep's own read reports a repository that is lost.
    .catch(ifRefused(new Map<string, MergeReading>()));

  const commits: Committed[] = [];
  for (const look of due) {
    const { cursor, looks, newHeadMs } = look;
    const reading = readings.get(cursor.id);
    if (reading) {
      const removal = await newRemoval(forges, look, reading);
      const read = { part: 'merge', ticket, basis: {} } as const;
      const observation = { ...reading, queue: { ...reading.queue, removal }, at: 0, fields: {}, read };
      const committed = await commitObservation(db, cursor.id, observation);
      if (committed) commits.push(committed);
    }
    const backOff = reading && !reading.mergeState ? lookWaitsSeconds[looks + 1] : undefined;
    // With no check in sight, one more look settles that there is none.
    const awaitsChecks = reading && newHeadMs > 0 && !cursor.snapshot.checks?.checks.length;
    await endLook(db, look, backOff ? backOff * 1000 : awaitsChecks ? newHeadMs + 1000 : undefined);
  }
  return commits;
}

/** The merge queue's last removal, if it is news, with the checks of the commit that the queue tested. */
async function newRemoval(
  forges: Forges,
  { cursor, ownedSinceMs }: DueLook,
  { queue: { removal, isQueued } }: MergeReading,
): Promise<QueueRemoval | undefined> {
  // The host's times are whole seconds.
  if (!removal || isQueued || removal.id === cursor.snapshot.removalId || removal.at + 1000 < ownedSinceMs)
    return undefined;
  const sha = removal.checks?.headSha;
  const { reader } = configured(forges.open, codeProvider);
  const unbased = { ...cursor, etags: {}, snapshot: emptySnapshot(cursor.snapshot.fields.address) };
  const reading =
    sha && (await reader.readChecks?.(unbased, sha, { requests: 0, notModified: 0 }).catch(ifRefused(undefined)));
  return { ...removal, checks: reading ? reading.observation.checks : undefined };
}
