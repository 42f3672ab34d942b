import type { WorkflowClientInterceptor, WorkflowStartInput } from '@temporalio/client';
import { msToTs } from '@temporalio/common';

/**
 * How long a workflow task has. The usual one is short, since work waits that long on a worker that died with it. But on a
 * busy machine most tasks would outlast it and be done again, which makes the machine busier still.
 */
export const taskTimeouts = { usual: '3s', busy: '10s' } as const;

const slowStartMs = 300;
const busyForMs = 30_000;

/** After Temporal has been slow to start one workflow, those that follow get the longer timeout for a while. */
export function patientWhenBusy(now = () => performance.now()): WorkflowClientInterceptor {
  let busyUntil = -Infinity;
  function start<Input extends WorkflowStartInput, Output>(
    input: Input,
    next: (input: Input) => Promise<Output>,
  ): Promise<Output> {
    const began = now();
    const options =
      began < busyUntil ? { ...input.options, workflowTaskTimeout: msToTs(taskTimeouts.busy) } : input.options;
    return next({ ...input, options }).finally(() => {
      if (now() - began > slowStartMs) busyUntil = now() + busyForMs;
    });
  }
  return { startWithDetails: start, signalWithStart: start };
}
