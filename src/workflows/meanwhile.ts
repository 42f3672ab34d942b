import { condition, workflowInfo } from '@temporalio/workflow';
import { oneAttempt } from './activities.js';
import { recoverLostWork } from './recovery.js';
import { replayLostWebhooks } from './replay.js';

const looks = { recovery: recoverLostWork, replay: replayLostWebhooks };

/** For each kind of look, the number of the last sweep that was put off and has had one. */
export type Served = Partial<Record<keyof typeof looks, number>>;

/**
 * Sweeps do not overlap, and the rest of one can take many minutes. Lost prompts must not wait for that, so they are
 * looked for beside `rest` whenever another sweep falls due. So are lost webhooks, once `firstReplay` is over.
 */
export async function recoveringMeanwhile<Result>(
  sweepId: number,
  served: Served,
  firstReplay: Promise<unknown>,
  rest: Promise<Result>,
): Promise<Result> {
  let putOff: number | undefined;
  let [isRestOver, areReplaysOver] = [false, false];

  async function watchSchedule(): Promise<void> {
    while (!(await condition(() => areReplaysOver, pauseBetweenPolls())))
      putOff = (await oneAttempt.sweepsPutOff().catch(() => null)) ?? putOff;
  }

  async function lookForEachPutOff(kind: keyof typeof looks, isOver: () => boolean): Promise<void> {
    for (;;) {
      await condition(() => isOver() || (putOff !== undefined && putOff !== served[kind]));
      if (isOver()) return;
      served[kind] = putOff;
      await looks[kind](sweepId);
    }
  }

  const [result] = await Promise.all([
    rest.finally(() => (isRestOver = true)),
    firstReplay.then(() => lookForEachPutOff('replay', () => isRestOver)).finally(() => (areReplaysOver = true)),
    // Apart from the replays, and until the last has ended, since one of hundreds would hold up a lost stop.
    lookForEachPutOff('recovery', () => areReplaysOver),
    watchSchedule(),
  ]);
  return result;
}

/** It grows with the history, so that a sweep that is held up for weeks stays within Temporal's limit. */
function pauseBetweenPolls(): number {
  return Math.max(5000, workflowInfo().historyLength * 100);
}
