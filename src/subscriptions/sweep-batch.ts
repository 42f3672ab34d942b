import type { Logger } from 'pino';
import { messageOf, Refusal, Unavailable } from '../platform/failures.js';
import type { Database } from '../platform/postgres/database.js';
import { configured } from '../providers/forges.js';
import type { Provider } from '../providers/provider.js';
import type { ForgeReaders, Tally } from '../providers/reader.js';
import type { Committed } from './commit.js';
import { isRateLimit, refresh, tryFingerprints } from './refresh.js';
import { recordRefusal } from './refusals.js';
import { targetName } from './subscription.js';
import { rateLimitBucketOf } from './sweep.js';
import {
  addToSweep,
  countFullRead,
  cutSweepShort,
  markSwept,
  nextFullReads,
  nextTargets,
  type SweepTarget,
} from './sweeps.js';

interface Sweeping {
  db: Database;
  readers: ForgeReaders;
  log: Logger;
  sweepId: number;
  /** Aborted when the worker stops. The next attempt goes on from the same target. */
  signal: AbortSignal;
  onCommit(committed: Committed): Promise<void> | void;
}

const batchSize = 100;
/** So many unanswered reads in a row are an outage, and not bad targets, unless the batch query was answered. */
const outageAfter = 10;

/** Checks the next targets of a sweep. `reads` is how many of them had to be read. */
export async function sweepBatch(sweeping: Sweeping): Promise<{ more: boolean; reads: number }> {
  const { db, readers, log, sweepId } = sweeping;
  const providers = Object.keys(readers) as Provider[];
  const unchecked = await nextTargets(db, sweepId, providers, batchSize);
  const targets = unchecked.length > 0 ? unchecked : await nextFullReads(db, sweepId, providers, batchSize);
  let reads = 0;
  for (const provider of new Set(targets.map((target) => target.provider))) {
    const own = targets.filter((target) => target.provider === provider);
    const progress = { reads: 0, unanswered: 0 };
    for (const bucket of new Set(own.map(rateLimitBucketOf))) {
      if (progress.unanswered === outageAfter) break;
      const sharing = own.filter((target) => rateLimitBucketOf(target) === bucket);
      await sweepTargets(sweeping, provider, sharing, progress).catch(async (error: unknown) => {
        if (!(error instanceof Unavailable)) throw error;
        const left = isRateLimit(error) ? bucket : provider;
        log.warn({ sweepId, provider }, `The sweep leaves the rest of ${left} until next time. ${error.message}`);
        await cutSweepShort(db, sweepId, left, error.message);
      });
    }
    reads += progress.reads;
  }
  return { more: targets.length === batchSize || (await nextFullReads(db, sweepId, providers, 1)).length > 0, reads };
}

async function sweepTargets(
  sweeping: Sweeping,
  provider: Provider,
  targets: SweepTarget[],
  progress: { reads: number; unanswered: number },
): Promise<void> {
  const { db, readers, log, sweepId, signal } = sweeping;
  const artifacts = targets.filter((target) => target.scope === 'artifact');
  const warn = (error: unknown): void => log.warn({ sweepId, provider }, `Reading a whole batch. ${messageOf(error)}`);
  const fingerprints = await counted(sweeping, async (tally) =>
    artifacts.length === 0 ? undefined : tryFingerprints(configured(readers, provider), artifacts, tally, warn),
  );
  const unchanged = targets.filter(({ id, due, fingerprint }) => !due && fingerprints?.get(id)?.digest === fingerprint);
  await markSwept(
    db,
    sweepId,
    unchanged.map(({ id }) => id),
  );
  await addToSweep(db, sweepId, { targets: unchanged.length });

  for (const target of targets.filter((one) => !unchanged.includes(one))) {
    signal.throwIfAborted();
    progress.reads += 1;
    const read = { cursorId: target.id, part: 'whole', fingerprint: fingerprints?.get(target.id) ?? null } as const;
    const outcome = await counted(sweeping, (tally) =>
      refresh(db, readers, { ...read, tally, skipsFailedLists: true }),
    ).then(
      (committed) => ({ committed, error: undefined }),
      (error: unknown) => ({ committed: undefined, error }),
    );
    const { committed, error } = outcome;
    if (isRateLimit(error)) throw error;
    const failure = error ?? committed?.listFailure;
    if (failure) {
      const what = error ? 'it' : 'one of its lists';
      log.warn({ sweepId, provider, target: targetName(target) }, `Could not read ${what}. ${messageOf(failure)}`);
    }
    if (committed) await sweeping.onCommit(committed);
    // What has an alert of its own would otherwise fail every sweep, and hide new failures.
    const isReported = failure instanceof Refusal && (await recordRefusal(db, target.id, failure.message));
    const failures = failure && !isReported ? 1 : 0;
    await markSwept(db, sweepId, [target.id], failure !== undefined);
    const subject = targetName(target);
    const missed = new Set(committed?.changes.map(({ notice }) => notice.change));
    const healed = missed.size > 0 ? [{ subject, detail: `Missed: ${[...missed].join(', ')}.` }] : [];
    const failed = failure ? [{ subject, detail: messageOf(failure) }] : [];
    if (target.isChecked) await countFullRead(db, sweepId);
    await addToSweep(db, sweepId, {
      targets: target.isChecked ? 0 : 1,
      failures,
      diffs: healed.length,
      healed,
      failed,
    });
    progress.unanswered = error instanceof Unavailable && !fingerprints?.size ? progress.unanswered + 1 : 0;
    if (progress.unanswered === outageAfter) throw error;
  }
}

async function counted<Result>({ db, sweepId }: Sweeping, work: (tally: Tally) => Promise<Result>): Promise<Result> {
  const tally = { requests: 0, notModified: 0 };
  return work(tally).finally(() => addToSweep(db, sweepId, tally));
}
