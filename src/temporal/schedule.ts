import { type Client, ScheduleAlreadyRunning, type ScheduleOptions } from '@temporalio/client';
import { messageOf, Unavailable } from '../domain/failures.js';
import { reconcile, reconcileScheduleId } from '../workflows/reconcile.js';
import { promptly } from './deadline.js';
import { startOptions } from './start-options.js';

/** Sweeps never overlap, and one that is asked for during another begins when that has ended. */
const overlap = 'BUFFER_ONE';

/** Creates or updates the Schedule, and asks it for a sweep. An operator's pause of it is kept. */
export async function scheduleReconcile(temporal: Client, everyMinutes: number): Promise<void> {
  const definition = {
    spec: { intervals: [{ every: everyMinutes * 60_000 }] },
    policies: { overlap },
    action: {
      type: 'startWorkflow' as const,
      workflowType: reconcile,
      ...startOptions('forge', 'reconcile', 'Reconcile: bring what webhooks missed', { stage: 'received' }),
    },
  } satisfies Omit<ScheduleOptions, 'scheduleId'>;
  await temporal.schedule.create({ scheduleId: reconcileScheduleId, ...definition }).catch(async (error: unknown) => {
    if (!(error instanceof ScheduleAlreadyRunning)) throw error;
    await temporal.schedule.getHandle(reconcileScheduleId).update(({ state }) => ({ ...definition, state }));
  });
  await requestSweep(temporal);
}

export async function requestSweep(temporal: Client): Promise<void> {
  await promptly(temporal, () => temporal.schedule.getHandle(reconcileScheduleId).trigger(overlap)).catch(
    (error: unknown) => {
      throw new Unavailable(`Temporal did not take the request for a sweep. Has a worker started? ${messageOf(error)}`);
    },
  );
}
