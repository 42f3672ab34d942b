import { Worker } from '@temporalio/worker';

type Create = (typeof Worker)['createWorkflowCreator'];

/**
 * A worker that puts no time limit on a call into workflow code. Node starts a thread to watch each such call, which is
 * two fifths of what our workflows cost. The limit also passes in a process that was only paused, and Node then aborts.
 * A workflow task that never ends still times out in Temporal.
 */
export class UntimedWorker extends Worker {
  protected static override createWorkflowCreator(
    ...[bundle, options, logger]: Parameters<Create>
  ): ReturnType<Create> {
    // No option turns the limit off, but `node:vm` sets none when it is given none.
    return super.createWorkflowCreator(bundle, { ...options, isolateExecutionTimeoutMs: undefined as never }, logger);
  }
}
