import { continueAsNew, patched, sleep, workflowInfo } from '@temporalio/workflow';
import type { Sweep } from '../subscriptions/sweep.js';
import { quickActivities, slowActivities } from './activities.js';
import { recoveringMeanwhile, recoverLostWork, replayLostWebhooks } from './recovery.js';
import { show } from './show.js';

const { beginSweep, endSweep, sendCatchUps } = quickActivities;
const { recoverSessions, sweepBatch, sweepBranches, wakeUnfinished, wakeWorkflowsWithWork } = slowActivities;

/** With a request or so for each page of a read, this keeps a sweep under a code host's 900 requests a minute. */
const pauseMsPerRead = 400;

/** Brings what webhooks never did, and wakes every workflow whose rows show unfinished work. */
export async function reconcile(begunSweepId?: number): Promise<Sweep> {
  const sweepId = begunSweepId ?? (await beginSweep(workflowInfo().runId));
  show({ stage: 'reading' });
  const isNew = begunSweepId === undefined;
  // People are waiting for these.
  if (isNew) await (patched('recover-in-child-workflows') ? recoverLostWork(sweepId) : recoverSessions(sweepId));
  const progress = { hasReplayed: !isNew };
  const rest = (): Promise<boolean> => readAndWake(sweepId, progress);
  if (!(await recoveringMeanwhile(sweepId, rest, () => progress.hasReplayed)))
    return continueAsNew<typeof reconcile>(sweepId);
  const sweep = await endSweep(sweepId);
  show({ stage: 'done' });
  return sweep;
}

/** Returns false if the history has grown too long to go on in this run. */
async function readAndWake(sweepId: number, progress: { hasReplayed: boolean }): Promise<boolean> {
  if (!progress.hasReplayed) {
    // These cost no request, and the reads can take minutes.
    if (patched('wake-before-reading'))
      for (let after: string | null = ''; after !== null;) after = await wakeWorkflowsWithWork(after);
    // Before any read, which would bring a mention as a mere comment.
    if (patched('replay-lost-webhooks')) await replayLostWebhooks(sweepId);
    progress.hasReplayed = true;
    await sweepBranches(sweepId);
  }
  for (;;) {
    const began = Date.now();
    const { more, reads } = await sweepBatch(sweepId);
    if (!more) break;
    const pauseMs = reads * pauseMsPerRead - (Date.now() - began);
    if (pauseMs > 0) await sleep(pauseMs);
    if (workflowInfo().continueAsNewSuggested) return false;
  }
  await sendCatchUps(sweepId);
  for (let after: string | null = ''; after !== null;) after = await wakeUnfinished(after);
  return true;
}
