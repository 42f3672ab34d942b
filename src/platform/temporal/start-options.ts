import type { WorkflowOptions } from '@temporalio/client';
import { labelPairs, type Labels } from './search-attributes.js';
import { taskTimeouts } from './task-timeout.js';

/** Sessions have a queue of their own, so that no backlog elsewhere can spend the seconds in which one must be acknowledged. */
export const taskQueues = { sessions: 'doorsill-sessions', forge: 'doorsill-forge' } as const;

export type StartOptions = Pick<
  WorkflowOptions,
  'workflowId' | 'taskQueue' | 'staticSummary' | 'typedSearchAttributes' | 'workflowTaskTimeout'
>;

export function startOptions(
  queue: keyof typeof taskQueues,
  workflowId: string,
  summary: string,
  labels: Labels,
): StartOptions {
  return {
    workflowId,
    taskQueue: taskQueues[queue],
    staticSummary: summary,
    typedSearchAttributes: labelPairs(labels),
    workflowTaskTimeout: taskTimeouts.usual,
  };
}
