import { continueAsNew, workflowInfo } from '@temporalio/workflow';
import type { IssueChange } from '../providers/issue-graph.js';
import type { NextSteps } from '../routing/epics/next-steps.js';
import { quickActivities, slowActivities } from './activities.js';
import { show } from './show.js';
import { historyLimit, listenForWake } from './wake.js';

const { advanceBlocked, advanceEpic, noteIssueChange } = quickActivities;

/** Starts each of an issue's sub-issues when its blockers are done. It ends with the epic, and while that is stopped. */
export function epic(issueId: string): Promise<void> {
  return follow(issueId, advanceEpic);
}

/** Holds a delegation until nothing blocks its issue. */
export function blockers(issueId: string): Promise<void> {
  return follow(issueId, advanceBlocked);
}

async function follow(issueId: string, advance: (issueId: string) => Promise<NextSteps>): Promise<void> {
  const wakeUps = listenForWake();
  for (;;) {
    if (workflowInfo().historyLength > historyLimit) return continueAsNew<typeof epic>(issueId);

    wakeUps.takeWakeUp();
    const next = await advance(issueId);
    if (!next && !wakeUps.takeWakeUp()) return show({ stage: 'done' });
    if (next?.steps.length === 0) await wakeUps.wait(next.waitMs);

    // A provider that is away must not keep the epic from what needs none, such as an answer or a resume.
    let retryInMs = 0;
    for (const step of next?.steps ?? []) retryInMs = Math.max(retryInMs, await slowActivities[step](issueId));
    if (retryInMs > 0) await wakeUps.wait(retryInMs);
  }
}

/** Has each epic or blocked issue that a changed issue bears on read it again. */
export async function issueChange(change: IssueChange): Promise<void> {
  await noteIssueChange(change);
  show({ stage: 'delivered' });
}
