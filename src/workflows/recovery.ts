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
/** Each is one request, so this pace stays under a code host's 900 a minute. */
const [webhooksAtOnce, pauseMsPerWebhook] = [10, 100];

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
  async function watch(look: () => Promise<void>, isReady = () => true): Promise<void> {
    let served: number | null = null;
    for (let seconds = 5; hasRoomInHistory(); seconds = Math.min(seconds + 1, 30)) {
      if (await condition(() => isOver, seconds * 1000)) return;
      const putOff = isReady() ? await oneAttempt.sweepsPutOff().catch(() => null) : null;
      if (putOff === null || putOff === served) continue;
      served = putOff;
      await look();
    }
  }
  const [result] = await Promise.all([
    rest().finally(() => (isOver = true)),
    watch(() => recoverLostWork(sweepId)),
    // Apart, since a replay of hundreds would hold up a lost stop.
    patched('replay-meanwhile') ? watch(() => replayLostWebhooks(sweepId), mayReplay) : undefined,
  ]);
  return result;
}

/** Takes in the webhooks that the code host failed to deliver, each under its own ID, and a subject's in order. */
export async function replayLostWebhooks(sweepId: number): Promise<void> {
  const found = await findLostWebhooks(sweepId);
  if (!found) return;

  const atOnce = found.count > 1 && patched('replay-side-by-side') ? webhooksAtOnce : 1;
  const replayed: Recoverable[] = [];
  let reached = 0;
  while (reached < found.count && hasRoomInHistory()) {
    const began = Date.now();
    const places = Array.from({ length: Math.min(atOnce, found.count - reached) }, (_, offset) => reached + offset);
    const read = await Promise.all(places.map((place) => prepareReplay(sweepId, found.list, place)));
    const given = read.includes('later') ? read.slice(0, read.indexOf('later')) : read;
    replayed.push(...(await deliverBySubject(given.filter((one) => one !== null && one !== 'later'))));
    reached += given.length;
    if (given.length < read.length) break;
    const pauseMs = atOnce * pauseMsPerWebhook - (Date.now() - began);
    if (atOnce > 1 && reached < found.count && pauseMs > 0) await sleep(pauseMs);
  }
  await endReplay(sweepId, found, reached, replayed.length, summariesOf(replayed));
}

/** Returns those that proved to be lost. */
async function deliverBySubject(all: Recoverable[]): Promise<Recoverable[]> {
  const lost = new Set<Recoverable>();
  const subjectOf = ({ start }: Recoverable): string => start.labels.artifact ?? '';
  await Promise.all(
    [...new Set(all.map(subjectOf))].map(async (subject) => {
      for (const one of all) if (subjectOf(one) === subject && (await deliver(one))) lost.add(one);
    }),
  );
  return all.filter((one) => lost.has(one));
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
