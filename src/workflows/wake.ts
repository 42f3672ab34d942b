import type { Duration } from '@temporalio/common';
import { condition, defineSignal, setHandler } from '@temporalio/workflow';

/** Carries nothing: the rows say what happened. */
export const wakeSignal = defineSignal('wake');

/** For workflows that loop. Far below Temporal's own suggestion, so that a run that has left the cache replays quickly. */
export const historyLimit = 300;

export interface Alarm {
  /** Whether a wake-up has come since the last look. */
  rang(): boolean;
  /** Returns at the next wake-up, or after `limit`. */
  wait(limit?: Duration): Promise<void>;
  /** For another signal that is a wake-up too. */
  ring(): void;
}

export function listenForWake(): Alarm {
  let woken = false;
  const ring = (): void => void (woken = true);
  setHandler(wakeSignal, ring);
  function rang(): boolean {
    const was = woken;
    woken = false;
    return was;
  }
  return {
    rang,
    ring,
    async wait(limit) {
      await (limit === undefined ? condition(() => woken) : condition(() => woken, limit));
      rang();
    },
  };
}
