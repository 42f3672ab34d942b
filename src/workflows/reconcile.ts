import { continueAsNew, sleep, workflowInfo } from '@temporalio/workflow';
import type { Sweep } from '../subscriptions/sweep.js';
import { show } from './show.js';
import { slowly, step } from './activities.js';

export const reconcileScheduleId = 'doorsill-reconcile';

/** With a request or so for each page of a read, this keeps a sweep under GitHub's 900 requests a minute. */
const pauseMsPerRead = 400;

/** Brings what webhooks never did, and wakes every workflow whose rows show unfinished work. */
export async function reconcile(begunSweepId?: number): Promise<Sweep> {
  const sweepId = begunSweepId ?? (await step((run) => run.beginSweep(workflowInfo().runId)));
  show({ stage: 'reading' });
  if (begunSweepId === undefined) {
    // People are waiting for these.
    await slowly.recoverSessions(sweepId);
    await slowly.sweepBranches(sweepId);
  }
  for (;;) {
    const began = Date.now();
    const { more, reads } = await slowly.sweepBatch(sweepId);
    if (!more) break;
    const pauseMs = reads * pauseMsPerRead - (Date.now() - began);
    if (pauseMs > 0) await sleep(pauseMs);
    if (workflowInfo().continueAsNewSuggested) return continueAsNew<typeof reconcile>(sweepId);
  }

  await step((run) => run.sendCatchUps(sweepId));
  for (let after: string | null = ''; after !== null;) after = await slowly.wakeUnfinished(after);
  const sweep = await step((run) => run.endSweep(sweepId));
  show({ stage: 'done' });
  return sweep;
}
