// What the workflows that bring lost work have in common.
import { WorkflowExecutionAlreadyStartedError } from '@temporalio/common';
import { condition, isCancellation, startChild, workflowInfo } from '@temporalio/workflow';
import type { Recovered } from '../activities/count-recovered.js';
import type { Recoverable } from '../activities/recovery.js';
import { deliveryOptions } from '../ingress/delivery.js';
import { laneOptions } from '../platform/temporal/lanes.js';
import { taskTimeouts } from '../platform/temporal/task-timeout.js';
import { findingsKept } from '../subscriptions/sweep.js';

export const noneRecovered = (): Recovered => ({ kinds: [], summaries: [] });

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

/** How long the next delivery waits for this one, to keep their order. */
export const orderWaitMs = 10_000;

/**
 * Returns false if there proved to be nothing to recover. The delivery answers for how it ends, so one that fails or
 * takes over `waitMs` holds up no other, and it outlives the sweep.
 */
export async function deliver({ deliveryId, start }: Recoverable, waitMs = orderWaitMs): Promise<boolean> {
  // A lost prompt has waited already, so it does not join the end of its team's line.
  const party = start.queue === 'prompts' ? 'recovered' : start.party;
  // With no time limit, since Temporal never starts the child of a run that has ended.
  const delivery = await startChild(start.type, {
    ...deliveryOptions(deliveryId, { ...start, party }),
    workflowTaskTimeout: taskTimeouts.busy,
    parentClosePolicy: 'ABANDON',
    cancellationType: 'ABANDON',
  }).catch((error: unknown) => {
    if (!(error instanceof WorkflowExecutionAlreadyStartedError)) throw error;
  });
  if (!delivery) return false;

  let wasLost: boolean | undefined;
  void delivery.result().then(
    (result) => (wasLost = start.type !== 'issueDelegation' || result !== null),
    (error: unknown) => (wasLost = !isCancellation(error)),
  );
  if (waitMs > 0) await condition(() => wasLost !== undefined, waitMs);
  return wasLost ?? true;
}
