// Reads what a workflow's history says happened.
import type { Client, WorkflowExecutionDescription } from '@temporalio/client';
import { defaultPayloadConverter, type Payload, type ProtoFailure, type Timestamp } from '@temporalio/common';
import type { Step } from '../domain/timeline.js';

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

/** A run's argument, and each attempt at an activity that its history records, local or ordinary. */
export async function readRun(
  temporal: Client,
  { workflowId, runId }: Run,
): Promise<{ input: unknown; steps: Step[] }> {
  const events = (await temporal.workflow.getHandle(workflowId, runId).fetchHistory()).events ?? [];
  const activityAt = (eventId: unknown): string =>
    events[Number(eventId) - 1]?.activityTaskScheduledEventAttributes?.activityType?.name ?? '';

  const steps = events.flatMap((event): Step[] => {
    const { markerRecordedEventAttributes: marker, eventTime } = event;
    const at = eventTime ? new Date(epochMs(eventTime)).toISOString() : '';
    if (marker?.markerName === 'core_local_activity') {
      const { activity_type: activity } = decode(marker.details?.data) as { activity_type: string };
      const failure = marker.failure ? rootMessage(marker.failure) : undefined;
      return [{ activity, at, result: decode(marker.details?.result), failure }];
    }
    const { activityTaskCompletedEventAttributes: completed, activityTaskFailedEventAttributes: failed } = event;
    if (completed) return [{ activity: activityAt(completed.scheduledEventId), at, result: decode(completed.result) }];
    if (failed)
      return [{ activity: activityAt(failed.scheduledEventId), at, failure: rootMessage(failed.failure ?? {}) }];
    return [];
  });
  return { input: decode(events[0]?.workflowExecutionStartedEventAttributes?.input), steps };
}

function decode(from: { payloads?: Payload[] | null } | null | undefined): unknown {
  const payload = from?.payloads?.[0];
  return payload && defaultPayloadConverter.fromPayload(payload);
}
