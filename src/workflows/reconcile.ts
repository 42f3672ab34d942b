import { continueAsNew, patched, sleep, workflowInfo } from '@temporalio/workflow';
import type { Sweep } from '../subscriptions/sweep.js';
import { quickActivities, slowActivities } from './activities.js';
import { recoveringMeanwhile, type Served } from './meanwhile.js';
import { recoverLostWork } from './recovery.js';
import { replayLostWebhooks } from './replay.js';
import { show } from './show.js';
import { historyLimit } from './wake.js';

const { beginSweep, endSweep, sendCatchUps } = quickActivities;
const { recoverSessions, sweepBatch, sweepBranches, wakeUnfinished, wakeWorkflowsWithWork } = slowActivities;

/** With a request or so for each page of a read, this keeps a sweep under a code host's 900 requests a minute. */
const pauseMsPerRead = 400;

/** Brings what webhooks never did, and wakes every workflow whose rows show unfinished work. */
export async function reconcile(begunSweepId?: number, served: Served = {}): Promise<Sweep> {
  const sweepId = begunSweepId ?? (await beginSweep(workflowInfo().runId));
  show({ stage: 'reading' });
  const run = patched('recovery-workflows') ? recoverAndRead : runOfEarlierRelease;
  if (!(await run(sweepId, begunSweepId === undefined, served)))
    return continueAsNew<typeof reconcile>(sweepId, served);
  const sweep = await endSweep(sweepId);
  show({ stage: 'done' });
  return sweep;
}

async function recoverAndRead(sweepId: number, isNew: boolean, served: Served): Promise<boolean> {
  // People are waiting for these.
  const recovery = isNew ? await recoverLostWork(sweepId) : {};
  // Before any read, which would bring a mention as a mere comment.
  const replay = isNew ? replayLostWebhooks(sweepId) : Promise.resolve({});

  async function rest(): Promise<boolean> {
    if (isNew) {
      // Wake-ups cost no request, and the reads can take minutes.
      await Promise.all([replay, inBatches(wakeWorkflowsWithWork)]);
      await sweepBranches(sweepId);
    }
    return readAndWake(sweepId, () => workflowInfo().historyLength > historyLimit);
  }
  return recoveringMeanwhile(sweepId, served, { recovery, replay }, rest());
}

async function runOfEarlierRelease(sweepId: number, isNew: boolean): Promise<boolean> {
  if (isNew) {
    await recoverSessions(sweepId);
    await sweepBranches(sweepId);
  }
  return readAndWake(sweepId, () => workflowInfo().continueAsNewSuggested);
}

/** Returns false if the history has grown too long to go on in this run. */
async function readAndWake(sweepId: number, isHistoryLong: () => boolean): Promise<boolean> {
  for (;;) {
    const began = Date.now();
    const { more, reads } = await sweepBatch(sweepId);
    if (!more) break;
    const pauseMs = reads * pauseMsPerRead - (Date.now() - began);
    if (pauseMs > 0) await sleep(pauseMs);
    if (isHistoryLong()) return false;
  }
  await sendCatchUps(sweepId);
  await inBatches(wakeUnfinished);
  return true;
}

async function inBatches(wakeAfter: (after: string) => Promise<string | null>): Promise<void> {
  for (let after: string | null = ''; after !== null;) after = await wakeAfter(after);
}
