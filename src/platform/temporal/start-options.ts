import type { WorkflowOptions } from '@temporalio/client';
import { labelPairs, type Labels } from './search-attributes.js';

/** Sessions have a queue of their own, so that no backlog elsewhere can spend the seconds in which one must be acknowledged. */
export const taskQueues = { sessions: 'doorsill-sessions', forge: 'doorsill-forge' } as const;

/** Where each kind of work waits. When a queue has a backlog, Temporal hands out the lowest `priorityKey` first. */
const lanes = {
  /** What a person has said, and the sweep, which finds that when its webhook is lost. */
  prompts: { taskQueue: taskQueues.sessions, priorityKey: 1 },
  sessions: { taskQueue: taskQueues.sessions, priorityKey: 3 },
  forge: { taskQueue: taskQueues.forge, priorityKey: 3 },
  /** The events of a subject that has more than its share. */
  floods: { taskQueue: taskQueues.forge, priorityKey: 5 },
} as const;

export type Lane = keyof typeof lanes;

export type StartOptions = Pick<
  WorkflowOptions,
  'workflowId' | 'taskQueue' | 'staticSummary' | 'typedSearchAttributes' | 'workflowTaskTimeout' | 'priority'
>;

/** Within a lane, each `party` gets an equal share of the workers, however much it has waiting. */
export function startOptions(
  lane: Lane,
  workflowId: string,
  summary: string,
  labels: Labels,
  party = labels.artifact ?? workflowId,
): StartOptions {
  const { taskQueue, priorityKey } = lanes[lane];
  return {
    workflowId,
    taskQueue,
    // Temporal refuses a key of over 64 bytes. Names differ most at their ends.
    priority: { priorityKey, fairnessKey: party.slice(-64).replace(/[^ -~]/g, '?') },
    staticSummary: summary,
    typedSearchAttributes: labelPairs(labels),
    // How long work waits on a worker that died with it. The default is ten seconds.
    workflowTaskTimeout: '3s',
  };
}
