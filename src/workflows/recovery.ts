import { WorkflowExecutionAlreadyStartedError } from '@temporalio/common';
import { condition, executeChild, isCancellation, patched, sleep, workflowInfo } from '@temporalio/workflow';
import type { Recoverable } from '../activities/recovery.js';
import { deliveryOptions } from '../ingress/delivery.js';
import { taskTimeouts } from '../platform/temporal/task-timeout.js';
import { oneAttempt, quickActivities, slowActivities } from './activities.js';

const { endRecovery, endReplay, prepareRecovery } = quickActivities;
const { confirmLostWork, findLostWebhooks, findLostWork, prepareReplay } = slowActivities;

/** Enough that lost prompts wait out a backlog together, and so few that a day's worth crowds out no new one. */
const issuesAtOnce = 10;

/** Delivers the sessions, prompts and stops that no webhook brought, each as its webhook would, and an issue's in order. */
export async function recoverLostWork(sweepId: number): Promise<void> {
  const found = await findLostWork(sweepId);
  if (!found) return;
  if (found.graceMs > 0) await sleep(found.graceMs);
  const { list, count, byIssue, checkedAt } = found.count > 0 ? await confirmLostWork(found) : found;
  const waiting = byIssue && patched('recover-side-by-side') ? byIssue : [[...Array(count).keys()]];

  const recovered: Recoverable[] = [];
  let handled = 0;
  async function takeIssues(): Promise<void> {
    for (let places = waiting.shift(); places; places = waiting.shift()) {
      for (const place of places) {
        if (!hasRoomInHistory()) return;
        const lost = await prepareRecovery(list, place);
        if (lost && (await deliver(lost))) recovered.push(lost);
        handled += 1;
      }
    }
  }
  if (count > 0) await Promise.all(Array.from({ length: issuesAtOnce }, takeIssues));
  const kinds = recovered.map(({ kind }) => kind);
  await endRecovery(sweepId, kinds, handled === count ? checkedAt : null, summariesOf(recovered));
}

/**
 * Sweeps do not overlap, and the rest of one can take many minutes. Lost prompts must not wait for that, so they are
 * looked for beside `rest` whenever another sweep falls due. So are lost webhooks, once `rest` has done with them.
 */
export async function recoveringMeanwhile<Result>(
  sweepId: number,
  rest: () => Promise<Result>,
  mayReplay: () => boolean,
): Promise<Result> {
  if (!patched('recover-meanwhile')) return rest();
  let isOver = false;
  async function watch(): Promise<void> {
    let served: number | null = null;
    for (let seconds = 5; hasRoomInHistory(); seconds = Math.min(seconds + 1, 30)) {
      if (await condition(() => isOver, seconds * 1000)) return;
      const putOff = await oneAttempt.sweepsPutOff().catch(() => null);
      if (putOff === null || putOff === served) continue;
      served = putOff;
      await recoverLostWork(sweepId);
      if (mayReplay() && patched('replay-meanwhile')) await replayLostWebhooks(sweepId);
    }
  }
  const [result] = await Promise.all([rest().finally(() => (isOver = true)), watch()]);
  return result;
}

/** Takes in the webhooks that the code host failed to deliver, in their order, each under its own ID. */
export async function replayLostWebhooks(sweepId: number): Promise<void> {
  const found = await findLostWebhooks(sweepId);
  if (!found) return;

  const replayed: Recoverable[] = [];
  let index = 0;
  for (; index < found.count && hasRoomInHistory(); index++) {
    const lost = await prepareReplay(sweepId, found.list, index);
    if (lost === 'later') break;
    if (lost && (await deliver(lost))) replayed.push(lost);
  }
  await endReplay(sweepId, found, index, replayed.length, summariesOf(replayed));
}

const summariesOf = (all: Recoverable[]): string[] => all.map(({ start }) => start.summary);

/**
 * Returns false if there proved to be nothing to recover. The delivery answers for how it ends, so one that fails or
 * is slow holds up no other, and it outlives the sweep.
 */
async function deliver({ deliveryId, start }: Recoverable): Promise<boolean> {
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

/** Temporal ends a workflow at 51,200 events or 50 MB. What does not fit is left to the next sweep. */
function hasRoomInHistory(): boolean {
  const { historyLength, historySize } = workflowInfo();
  return historyLength < 30_000 && historySize < 30_000_000;
}
