import type { Client } from '@temporalio/client';

/** The number of events in each run of a workflow that has continued as new, from the last back to the first. */
export async function runLengths(temporal: Client, workflowId: string, runId?: string): Promise<number[]> {
  const events = (await temporal.workflow.getHandle(workflowId, runId).fetchHistory()).events!;
  const before = events[0]!.workflowExecutionStartedEventAttributes!.continuedExecutionRunId;
  return [events.length, ...(before ? await runLengths(temporal, workflowId, before) : [])];
}
