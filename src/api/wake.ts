import { messageOf } from '../platform/failures.js';
import type { WorkflowsToWake } from '../turns/turn.js';
import { wakeWorkflows } from '../turns/wake.js';
import type { ApiDependencies } from './dependencies.js';

/** Never fails its request. The rows are committed, and a lease's end or a sweep wakes what was missed. */
export async function wake({ db, temporal, log }: ApiDependencies, toWake: WorkflowsToWake): Promise<void> {
  await wakeWorkflows(db, temporal, toWake).catch((error: unknown) =>
    log.warn(`Could not wake a workflow: ${messageOf(error)}`),
  );
}
