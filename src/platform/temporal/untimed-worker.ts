import { Worker } from '@temporalio/worker';

type Create = (typeof Worker)['createWorkflowCreator'];

/**
 * A worker that puts no time limit on a call into workflow code. Node starts a thread to watch each such call, which is
 * a third of the workflow threads' time. The limit also passes in a process that was only paused, and Node then aborts.
 * In return, workflow code that loops without end holds its thread until the process is killed.
 */
export class UntimedWorker extends Worker {
  protected static override createWorkflowCreator(
    ...[bundle, options, logger]: Parameters<Create>
  ): ReturnType<Create> {
    // No option turns the limit off, but `node:vm` sets none when it is given none.
    return super.createWorkflowCreator(bundle, { ...options, isolateExecutionTimeoutMs: undefined as never }, logger);
  }
}
