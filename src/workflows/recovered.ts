// What the workflows that bring lost work have in common.
import { WorkflowExecutionAlreadyStartedError } from '@temporalio/common';
import { condition, executeChild, isCancellation, workflowInfo } from '@temporalio/workflow';
import type { Recoverable } from '../activities/recovery.js';
import { deliveryOptions } from '../ingress/delivery.js';
import { laneOptions } from '../platform/temporal/lanes.js';
import { taskTimeouts } from '../platform/temporal/task-timeout.js';
import { findingsKept } from '../subscriptions/sweep.js';

/** What has proved to be lost so far. It goes from one run to the next. */
export interface Recovered {
  kinds: string[];
  summaries: string[];
}

export function withRecovered({ kinds, summaries }: Recovered, more: Recoverable[]): Recovered {
  return {
    kinds: [...kinds, ...more.map(({ kind }) => kind)],
    summaries: [...summaries, ...more.map(({ start }) => start.summary)].slice(0, findingsKept),
  };
}

export function partOfSweep(workflowId: string, summary: string): ReturnType<typeof laneOptions> {
  return { ...laneOptions('sweep', workflowId, summary, { stage: 'reading' }), workflowTaskTimeout: taskTimeouts.busy };
}

/**
 * Work is lost when workers are busy or dying, and then nearly every task replays its history. One that outlasts the
 * task's timeout never moves again while the load lasts.
 */
export function hasShortHistory(): boolean {
  return workflowInfo().historyLength < 100;
}

/**
 * Returns false if there proved to be nothing to recover. The delivery answers for how it ends, so one that fails or
 * is slow holds up no other, and it outlives the sweep.
 */
export async function deliver({ deliveryId, start }: Recoverable): Promise<boolean> {
  let wasLost: boolean | undefined;
  void executeChild(start.type, {
    // The sweep waits for it, so it must not wait behind a backlog of news. A few at a time, these crowd nobody out.
    ...deliveryOptions(deliveryId, { ...start, queue: 'prompts' }),
    workflowTaskTimeout: taskTimeouts.busy,
    parentClosePolicy: 'ABANDON',
    cancellationType: 'ABANDON',
  }).then(
    (result) => (wasLost = start.type !== 'issueDelegation' || result !== null),
    (error: unknown) => (wasLost = !(error instanceof WorkflowExecutionAlreadyStartedError || isCancellation(error))),
  );
  await condition(() => wasLost !== undefined, '10s');
  return wasLost ?? true;
}
