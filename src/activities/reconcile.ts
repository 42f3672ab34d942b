import { cancellationSignal } from '@temporalio/activity';
import { abandonAsks } from '../conversations/asks.js';
import { makeTransfersDue } from '../conversations/files/transfers.js';
import { indexTopics } from '../conversations/topic-words.js';
import { syncJobs } from '../operations/manage-jobs.js';
import { wakeDestinations } from '../operations/notices/wake.js';
import { messageOf } from '../platform/failures.js';
import { run } from '../platform/postgres/statement.js';
import { codeProvider, type Provider } from '../providers/provider.js';
import { askForRead } from '../routing/epics/graphs.js';
import { findGaps, sendCatchUp } from '../subscriptions/catch-up.js';
import type { Committed } from '../subscriptions/commit.js';
import { askForLooks, selectRepositoriesToLookAt } from '../subscriptions/looks.js';
import { type Sweep, sweepCounts } from '../subscriptions/sweep.js';
import { sweepBatch } from '../subscriptions/sweep-batch.js';
import { sweepBranches } from '../subscriptions/sweep-branches.js';
import { addToSweep, beginSweep, endSweep } from '../subscriptions/sweeps.js';
import { wakeLooks } from '../subscriptions/wake-looks.js';
import { findUnfinished, type Unfinished } from '../turns/unfinished.js';
import { selectGraphsOf, wakeGraphs } from '../turns/wake-graphs.js';
import { wakeWorkflows } from '../turns/wake.js';
import type { Dependencies } from './dependencies.js';

export interface ReconcileActivities {
  /** Safe to repeat: one run has one row. */
  beginSweep(runId: string): Promise<number>;
  /** Links the pull requests of registered branches. Safe to repeat: one that has an owner is left alone. */
  sweepBranches(sweepId: number): Promise<void>;
  /** Safe to repeat: each target is marked as it is done, and a second read finds no change. */
  sweepBatch(sweepId: number): Promise<{ more: boolean; reads: number }>;
  /** Safe to repeat: a gap that has its catch-up is no longer a gap. */
  sendCatchUps(sweepId: number): Promise<void>;
  /** Returns where to go on from, if there may be more. Safe to repeat: a wake-up carries nothing. */
  wakeWorkflowsWithWork(after: string): Promise<string | null>;
  /** The same, after giving work to those that no fingerprint speaks for. */
  wakeUnfinished(after: string): Promise<string | null>;
  /** Safe to repeat: a sweep ends once. */
  endSweep(sweepId: number): Promise<Sweep>;
}

const wakeBatchSize = 200;
/** A failure starts its batch again. On a busy machine a whole one can take longer than the time between failures. */
const wakeBatchMs = 10_000;
const askLifetimeDays = 3;

export function createReconcileActivities(dependencies: Dependencies): ReconcileActivities {
  const { db, temporal, forges, reconcileMinutes, log, metrics } = dependencies;
  const { readers } = forges;

  function wake(work: Unfinished): Promise<void> {
    const { kind, id } = work;
    const named = kind === 'turn' ? { turns: [{ turnId: id, topicId: work.topicId }] } : { [`${kind}Ids`]: [id] };
    return wakeWorkflows(db, temporal, named);
  }

  async function onCommit({ changes, toWake, topicIds }: Committed): Promise<void> {
    for (const { notice } of changes) metrics.changes.inc({ change: notice.change, source: 'sweep' });
    // So that an origin hears of a missed merge now. The end of the sweep wakes whatever this does not.
    await wakeWorkflows(db, temporal, { subscriptionIds: toWake, topicIds }).catch(() => undefined);
  }

  async function wakeWorkflowsWithWork(after: string): Promise<string | null> {
    const until = performance.now() + wakeBatchMs;
    const unfinished = await findUnfinished(db, after, wakeBatchSize);
    for (const [place, work] of unfinished.entries()) {
      await wake(work);
      if (place === wakeBatchSize - 1 || performance.now() > until) return `${work.kind}/${work.id}`;
    }
    return null;
  }

  return {
    beginSweep: (runId) => beginSweep(db, runId, Object.keys(readers) as Provider[], reconcileMinutes),
    sweepBranches: (sweepId) => sweepBranches(db, forges, log, sweepId),
    sweepBatch: (sweepId) => sweepBatch({ db, readers, log, sweepId, signal: cancellationSignal(), onCommit }),

    async sendCatchUps(sweepId) {
      for (const gap of await findGaps(db)) {
        const healed = [{ subject: gap.about.url, detail: 'A catch-up took the place of parked notifications.' }];
        if (await sendCatchUp(db, gap)) await addToSweep(db, sweepId, { catchUps: 1, healed });
      }
    },

    wakeWorkflowsWithWork,

    async wakeUnfinished(after) {
      if (after === '') {
        await makeTransfersDue(db);
        await indexTopics(db);
        // No fingerprint shows that a base has moved, or that the merge queue has thrown a pull request out.
        if (readers[codeProvider])
          await wakeLooks(temporal, await run(db, selectRepositoriesToLookAt(await askForLooks(db))));
        await wakeGraphs(temporal, await run(db, selectGraphsOf(await askForRead(db))));
        // The tracker lets no new delegation of an issue begin while a question on it is open.
        await wakeWorkflows(db, temporal, { topicIds: await abandonAsks(db, { olderThanDays: askLifetimeDays }) });
        await wakeDestinations(db, temporal, { isSweep: true });
        await syncJobs(db, temporal).catch((error: unknown) =>
          log.warn(`Could not check the Schedules of jobs. ${messageOf(error)}`),
        );
      }
      return wakeWorkflowsWithWork(after);
    },

    async endSweep(sweepId) {
      const sweep = await endSweep(db, sweepId);
      for (const count of sweepCounts) metrics.sweepCounts.inc({ count }, sweep[count]);
      metrics.sweeps.inc({ outcome: Object.keys(sweep.cutShort).length > 0 ? 'cut_short' : 'complete' });
      log.info({ sweep }, 'Sweep ended');
      return sweep;
    },
  };
}
