import { setTimeout } from 'node:timers/promises';
import { messageOf } from '../platform/failures.js';
import type { WorkflowsToWake } from '../turns/turn.js';
import { wakeWorkflows } from '../turns/wake.js';
import type { ApiDependencies } from './dependencies.js';

/** Never fails its request, since the rows are committed. If this process ends first, a sweep wakes what was missed. */
export async function wake({ db, temporal, log, wakeLater }: ApiDependencies, toWake: WorkflowsToWake): Promise<void> {
  await wakeWorkflows(db, temporal, toWake).catch((error: unknown) => {
    log.warn(`Could not wake a workflow, and will try again: ${messageOf(error)}`);
    wakeLater(toWake);
  });
}

/** Repeats failed wake-ups, one at a time. The timer is this process's own, since Temporal may be what is away. */
export function repeatWakeUps(attempt: (toWake: WorkflowsToWake) => Promise<void>): ApiDependencies['wakeLater'] {
  const owed = new Map<string, WorkflowsToWake>();
  let isRepeating = false;

  async function repeat(): Promise<void> {
    isRepeating = true;
    // The loop also visits what is added meanwhile, so one that keeps failing goes behind the rest.
    for (const [key, toWake] of owed) {
      owed.delete(key);
      await attempt(toWake).catch(async () => {
        await setTimeout(1000, undefined, { ref: false });
        owed.set(key, toWake);
      });
    }
    isRepeating = false;
  }

  return (toWake) => {
    owed.set(JSON.stringify(toWake), toWake);
    if (!isRepeating) void repeat();
  };
}
