import type { Duration } from '@temporalio/common';
import { condition, defineSignal, setHandler } from '@temporalio/workflow';
import { wakeSignalName } from '../platform/temporal/signals.js';

const wakeSignal = defineSignal(wakeSignalName);

/** For workflows that loop. Far below Temporal's own suggestion, so that a run that has left the cache replays quickly. */
export const historyLimit = 300;

export interface WakeUpListener {
  /** Returns whether a wake-up has come, and forgets it. */
  takeWakeUp(): boolean;
  /** Returns at the next wake-up, or after `limit`. */
  wait(limit?: Duration): Promise<void>;
  /** For another signal that is a wake-up too. */
  add(): void;
}

export function listenForWake(): WakeUpListener {
  let woken = false;
  const add = (): void => void (woken = true);
  setHandler(wakeSignal, add);

  function takeWakeUp(): boolean {
    const was = woken;
    woken = false;
    return was;
  }

  return {
    takeWakeUp,
    add,
    async wait(limit) {
      await (limit === undefined ? condition(() => woken) : condition(() => woken, limit));
      takeWakeUp();
    },
  };
}
