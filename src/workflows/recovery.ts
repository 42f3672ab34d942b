import { continueAsNew, executeChild, sleep, workflowInfo } from '@temporalio/workflow';
import type { Recovered } from '../activities/count-recovered.js';
import type { LostWork, Recoverable } from '../activities/recovery.js';
import type { MayRetry } from '../platform/failures.js';
import { quickActivities, slowActivities } from './activities.js';
import { deliver, hasShortHistory, noneRecovered, partOfSweep, withRecovered } from './recovered.js';
import { show } from './show.js';

const { endRecovery, prepareRecovery } = quickActivities;
const { confirmLostWork, findLostWork } = slowActivities;

/** Enough that lost prompts wait out a backlog together, and so few that a day's worth crowds out no new one. */
const issuesAtOnce = 10;

/** Asks the tracker for the sessions, prompts and stops that no webhook brought, and has them delivered. */
export async function recoverLostWork(sweepId: number): Promise<MayRetry> {
  const found = await findLostWork(sweepId);
  if (!found) return {};
  if (found.graceMs > 0) await sleep(found.graceMs);
  const lost = found.count > 0 ? await confirmLostWork(found) : undefined;
  if (lost?.byIssue.length)
    await executeChild(recovery, {
      ...partOfSweep(`recovery/${sweepId}`, 'Deliver lost sessions, prompts and stops'),
      args: [sweepId, lost, noneRecovered()],
    });
  else await endRecovery(sweepId, workflowInfo().runId, (lost ?? found).checkedAt, noneRecovered());
  return { retryAfterMs: found.retryAfterMs };
}

/** Delivers each as its webhook would, and an issue's in order. */
export async function recovery(sweepId: number, lost: LostWork, before: Recovered): Promise<void> {
  const waiting = lost.byIssue;
  const recovered: Recoverable[] = [];
  async function takeIssues(): Promise<void> {
    while (hasShortHistory()) {
      const [place, ...later] = waiting.shift() ?? [];
      if (place === undefined) return;
      const one = await prepareRecovery(lost.list, place);
      if (one && (await deliver(one))) recovered.push(one);
      if (later.length > 0) waiting.unshift(later);
    }
  }
  await Promise.all(Array.from({ length: issuesAtOnce }, takeIssues));

  const all = withRecovered(before, recovered);
  if (waiting.length > 0) return continueAsNew<typeof recovery>(sweepId, { ...lost, byIssue: waiting }, all);
  await endRecovery(sweepId, workflowInfo().runId, lost.checkedAt, all);
  show({ stage: 'done' });
}
