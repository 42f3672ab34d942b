// Reads how a workflow began and ended.
import type { Client, WorkflowExecutionDescription } from '@temporalio/client';
import { defaultPayloadConverter, type ProtoFailure, type Timestamp } from '@temporalio/common';

type Run = Pick<WorkflowExecutionDescription, 'workflowId' | 'runId'>;

const closeEventOnly = 2;

export function epochMs({ seconds, nanos }: Timestamp): number {
  return Number(seconds) * 1000 + Math.floor((nanos ?? 0) / 1e6);
}

export function rootMessage({ message, cause }: ProtoFailure): string {
  return cause ? rootMessage(cause) : (message ?? '');
}

/** Why a run that did not complete ended. */
export async function endOf(temporal: Client, { workflowId, runId }: Run): Promise<string> {
  const { history } = await temporal.workflowService.getWorkflowExecutionHistory({
    namespace: temporal.options.namespace,
    execution: { workflowId, runId },
    historyEventFilterType: closeEventOnly,
  });
  const end = history?.events?.[0];
  const failure = end?.workflowExecutionFailedEventAttributes?.failure;
  if (failure) return rootMessage(failure);
  const terminated = end?.workflowExecutionTerminatedEventAttributes;
  return terminated
    ? `It was terminated in Temporal. ${terminated.reason ?? ''}`.trim()
    : 'It was cancelled, or timed out.';
}

/** The argument that a run was started with. */
export async function readInput(temporal: Client, { workflowId, runId }: Run): Promise<unknown> {
  const { events } = await temporal.workflow.getHandle(workflowId, runId).fetchHistory();
  const payload = events?.[0]?.workflowExecutionStartedEventAttributes?.input?.payloads?.[0];
  return payload && defaultPayloadConverter.fromPayload(payload);
}
