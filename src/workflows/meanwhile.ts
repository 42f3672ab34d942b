import { condition, sleep, workflowInfo } from '@temporalio/workflow';
import type { MayRetry } from '../platform/failures.js';
import { oneAttempt } from './activities.js';
import { recoverLostWork } from './recovery.js';
import { replayLostWebhooks } from './replay.js';

const looks = { recovery: recoverLostWork, replay: replayLostWebhooks };

type Kind = keyof typeof looks;

/** Before each further try of a look that failed. A longer outage or rate limit is left to the next sweep. */
const retryPausesMs = [2000, 8000];
const longestAskedMs = 10_000;

/** For each kind of look, the number of the last sweep that was put off and has had one. */
export type Served = Partial<Record<Kind, number>>;

/**
 * Sweeps do not overlap, and the rest of one can take many minutes. Lost prompts must not wait for that, so they are
 * looked for beside `rest` whenever another sweep falls due, and soon after a look that failed. So are lost webhooks,
 * once the first replay is over.
 */
export async function recoveringMeanwhile<Result>(
  sweepId: number,
  served: Served,
  first: { recovery: MayRetry; replay: Promise<MayRetry> },
  rest: Promise<Result>,
): Promise<Result> {
  let putOff: number | undefined;
  let [isRestOver, areReplaysOver] = [false, false];

  async function watchSchedule(): Promise<void> {
    while (!(await condition(() => areReplaysOver, pauseBetweenPolls()))) putOff = (await sweepsPutOff()) ?? putOff;
  }

  async function lookForEachPutOff(kind: Kind, firstLook: MayRetry, isOver: () => boolean): Promise<void> {
    for (let look = firstLook; ; look = await looks[kind](sweepId)) {
      await retryIfFailed(sweepId, kind, look, isOver);
      await condition(() => isOver() || (putOff !== undefined && putOff !== served[kind]));
      if (isOver()) return;
      served[kind] = putOff;
    }
  }

  const [result] = await Promise.all([
    rest.finally(() => (isRestOver = true)),
    first.replay
      .then((look) => lookForEachPutOff('replay', look, () => isRestOver))
      .finally(() => (areReplaysOver = true)),
    // Apart from the replays, and until the last has ended, since one of hundreds would hold up a lost stop.
    lookForEachPutOff('recovery', first.recovery, () => areReplaysOver),
    watchSchedule(),
  ]);
  return result;
}

/** Otherwise one 503 would cost a person's lost prompt the whole time between two sweeps. */
async function retryIfFailed(sweepId: number, kind: Kind, look: MayRetry, isOver: () => boolean): Promise<void> {
  let { retryAfterMs } = look;
  for (const pauseMs of retryPausesMs) {
    if (retryAfterMs === undefined || retryAfterMs > longestAskedMs) return;
    await sleep(Math.max(pauseMs, retryAfterMs));
    // A look at a provider that hangs takes minutes, and must not be all that the next sweep waits for.
    if (isOver() && (await sweepsPutOff()) !== null) return;
    ({ retryAfterMs } = await looks[kind](sweepId));
  }
}

const sweepsPutOff = (): Promise<number | null> => oneAttempt.sweepsPutOff().catch(() => null);

/** It grows with the history, so that a sweep that is held up for weeks stays within Temporal's limit. */
function pauseBetweenPolls(): number {
  return Math.max(5000, workflowInfo().historyLength * 100);
}
