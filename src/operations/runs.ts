// Reads workflows as an operator sees them. Temporal is the only record of a delivery's outcome.
import { type Client, type WorkflowExecutionDescription, WorkflowNotFoundError } from '@temporalio/client';
import { searchAttributes } from '../platform/temporal/search-attributes.js';
import { originWorkflow } from '../status/wake-origin.js';
import { endOf, epochMs, rootMessage } from './history.js';
import type { Outcome, Work } from './work.js';

export interface WorkSource {
  temporal: Client;
  temporalUiUrl: string | undefined;
}

export const deliveryTypes = [
  'sessionDelivery',
  'commentDelivery',
  'threadDelivery',
  'issueDelegation',
  'ownSessionDelivery',
  'issueChange',
  'undelegation',
  'accessChange',
  'forgeDelivery',
];

/** A refused write was answered to its agent, who may have done without it. Sweeps revive the other kinds. */
export const restartableTypes = [...deliveryTypes, originWorkflow.type];

/** How long a task may lie untaken before that counts as stuck. */
export const patienceMs = 30_000;

/** The latest run, unless another is named. */
export async function findRun(
  temporal: Client,
  id: string,
  runId?: string,
): Promise<WorkflowExecutionDescription | undefined> {
  return temporal.workflow
    .getHandle(id, runId)
    .describe()
    .catch((error: unknown) => {
      if (error instanceof WorkflowNotFoundError) return undefined;
      throw error;
    });
}

export function failingActivityIds({ raw }: WorkflowExecutionDescription): string[] {
  return (raw.pendingActivities ?? []).flatMap(({ lastFailure, activityId }) => (lastFailure && activityId) || []);
}

export async function asWork(source: WorkSource, run: WorkflowExecutionDescription): Promise<Work> {
  const { workflowId: id, runId, type, typedSearchAttributes: labels } = run;
  const { outcome, cause = null } = await judge(source.temporal, run);
  return {
    id,
    workflowType: type,
    summary: (await run.staticSummary()) ?? type,
    provider: labels.get(searchAttributes.provider) ?? null,
    subject: labels.get(searchAttributes.artifact) ?? null,
    agent: labels.get(searchAttributes.agent) ?? null,
    outcome,
    cause,
    ...(run.parentExecution && { recovered: true }),
    retryable: outcome === 'failed' ? restartableTypes.includes(type) : failingActivityIds(run).length > 0,
    startedAt: run.startTime.toISOString(),
    endedAt: run.closeTime?.toISOString() ?? null,
    temporalUrl: workflowUrl(source, id, runId, 'history'),
  };
}

export function workflowUrl({ temporal, temporalUiUrl }: WorkSource, ...rest: string[]): string | null {
  const path = ['namespaces', temporal.options.namespace, 'workflows', ...rest];
  return temporalUiUrl ? [temporalUiUrl, ...path.map(encodeURIComponent)].join('/') : null;
}

async function judge(
  temporal: Client,
  run: WorkflowExecutionDescription,
): Promise<{ outcome: Outcome; cause?: string }> {
  const stage = run.typedSearchAttributes.get(searchAttributes.stage);
  if (run.status.name === 'COMPLETED') return { outcome: stage === 'delivered' ? 'delivered' : 'no_effect' };
  if (run.status.name !== 'RUNNING') return { outcome: 'failed', cause: await endOf(temporal, run) };

  const { pendingActivities, pendingWorkflowTask: task } = run.raw;
  const failure = pendingActivities?.find(({ lastFailure }) => lastFailure)?.lastFailure;
  if (failure) return { outcome: 'stuck', cause: rootMessage(failure) };
  if (stage === 'retrying') return { outcome: 'stuck', cause: 'A step failed, and waits to be tried again.' };
  const waitedMs = task?.originalScheduledTime ? Date.now() - epochMs(task.originalScheduledTime) : 0;
  if (waitedMs < patienceMs) return { outcome: 'running' };
  return { outcome: 'stuck', cause: 'No worker has carried it forward. Check that `doorsill worker` is running.' };
}
