import { type Client, ScheduleAlreadyRunning, type ScheduleOptions } from '@temporalio/client';
import { messageOf, Unavailable } from '../platform/failures.js';
import { promptly } from '../platform/temporal/deadline.js';
import { laneOptions } from '../platform/temporal/lanes.js';
import { startOptions } from '../platform/temporal/start-options.js';
import { taskTimeouts } from '../platform/temporal/task-timeout.js';

export const reconcileScheduleId = 'doorsill-reconcile';
export const pruneScheduleId = 'doorsill-prune';

/** Sweeps never overlap, and one that is asked for during another begins when that has ended. */
const overlap = 'BUFFER_ONE';

/** Creates or updates the Schedule, and asks it for a sweep. */
export async function scheduleReconcile(temporal: Client, everyMinutes: number): Promise<void> {
  await define(temporal, reconcileScheduleId, {
    spec: { intervals: [{ every: everyMinutes * 60_000 }] },
    policies: { overlap },
    action: {
      type: 'startWorkflow',
      workflowType: 'reconcile',
      ...laneOptions('sweep', 'reconcile', 'Reconcile: bring what webhooks missed', { stage: 'received' }),
      // A Schedule cannot tell when the workers are busy.
      workflowTaskTimeout: taskTimeouts.busy,
    },
  });
  await requestSweep(temporal);
}

export async function schedulePrune(temporal: Client, keepDays: number): Promise<void> {
  await define(temporal, pruneScheduleId, {
    spec: { intervals: [{ every: '1 day', offset: '195 minutes' }] },
    policies: { overlap: 'SKIP' },
    action: {
      type: 'startWorkflow',
      workflowType: 'prune',
      args: [keepDays],
      ...startOptions('forge', 'prune', `Prune finished rows older than ${keepDays} days`, { stage: 'received' }),
    },
  });
}

/** An operator's pause of it is kept. */
async function define(
  temporal: Client,
  scheduleId: string,
  definition: Pick<ScheduleOptions, 'spec' | 'policies' | 'action'>,
): Promise<void> {
  await temporal.schedule.create({ scheduleId, ...definition }).catch(async (error: unknown) => {
    if (!(error instanceof ScheduleAlreadyRunning)) throw error;
    await temporal.schedule.getHandle(scheduleId).update(({ state }) => ({ ...definition, state }));
  });
}

export async function requestSweep(temporal: Client): Promise<void> {
  await promptly(temporal, () => temporal.schedule.getHandle(reconcileScheduleId).trigger(overlap)).catch(
    (error: unknown) => {
      throw new Unavailable(`Temporal did not take the request for a sweep. Has a worker started? ${messageOf(error)}`);
    },
  );
}

/** Null if no sweep waits for the running one to end. Otherwise a number that changes with each one that is asked for. */
export async function sweepsPutOff(temporal: Client): Promise<number | null> {
  const { raw } = await promptly(temporal, () => temporal.schedule.getHandle(reconcileScheduleId).describe());
  return Number(raw.info?.bufferSize ?? 0) > 0 ? Number(raw.info?.overlapSkipped ?? 0) : null;
}
