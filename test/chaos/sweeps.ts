import { setTimeout } from 'node:timers/promises';
import { reconcileScheduleId, requestSweep } from '../../src/operations/schedules.js';
import type { Deployment } from '../support/deployment.js';

/**
 * A worker that starts asks for a sweep, and so does a server after trouble. But sweeps never overlap, so one on a
 * task queue that nobody polls keeps all others away. Resolves with the function that lets them go on.
 */
export async function holdSweeps({ temporal }: Deployment): Promise<() => Promise<void>> {
  const schedule = temporal.schedule.getHandle(reconcileScheduleId);
  const { action } = await schedule.describe();
  const setAction = (to: typeof action) => schedule.update((now) => ({ ...now, action: to }));
  await setAction({
    ...action,
    taskQueue: 'nobody',
    workflowExecutionTimeout: undefined,
    workflowRunTimeout: undefined,
  });
  await requestSweep(temporal);
  for (; ; await setTimeout(200))
    for await (const { workflowId } of temporal.workflow.list({ query: `TaskQueue = 'nobody'` }))
      return async () => {
        await setAction(action);
        await temporal.workflow.getHandle(workflowId).terminate();
        await requestSweep(temporal);
      };
}
