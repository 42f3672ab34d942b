import { condition } from '@temporalio/workflow';
import { oneAttempt } from './activities.js';
import { recoverLostWork } from './recovery.js';
import { replayLostWebhooks } from './replay.js';

/**
 * Sweeps do not overlap, and the rest of one can take many minutes. Lost prompts must not wait for that, so they are
 * looked for beside `rest` whenever another sweep falls due. So are lost webhooks, once `firstReplay` is over.
 */
export async function recoveringMeanwhile<Result>(
  sweepId: number,
  firstReplay: Promise<unknown>,
  rest: Promise<Result>,
): Promise<Result> {
  let putOff: number | null = null;
  let [isRestOver, areReplaysOver] = [false, false];

  async function watchSchedule(): Promise<void> {
    for (let seconds = 5; !(await condition(() => areReplaysOver, seconds * 1000)); seconds = Math.min(seconds + 1, 30))
      putOff = (await oneAttempt.sweepsPutOff().catch(() => null)) ?? putOff;
  }

  async function forEachPutOff(look: (sweepId: number) => Promise<void>, isOver: () => boolean): Promise<void> {
    let served: number | null = null;
    for (;;) {
      await condition(() => isOver() || putOff !== served);
      if (isOver()) return;
      served = putOff;
      await look(sweepId);
    }
  }

  const [result] = await Promise.all([
    rest.finally(() => (isRestOver = true)),
    firstReplay.then(() => forEachPutOff(replayLostWebhooks, () => isRestOver)).finally(() => (areReplaysOver = true)),
    // Apart from the replays, and until the last has ended, since one of hundreds would hold up a lost stop.
    forEachPutOff(recoverLostWork, () => areReplaysOver),
    watchSchedule(),
  ]);
  return result;
}
