import { continueAsNew, workflowInfo } from '@temporalio/workflow';
import { quickActivities, slowActivities } from './activities.js';
import { show } from './show.js';
import { historyLimit, listenForWake } from './wake.js';

const { nextLook } = quickActivities;
const { lookAtPullRequests } = slowActivities;

/** Asks the code host whether a repository's pull requests can be merged, as each is due. It ends when none is. */
export async function mergeability(repoId: string): Promise<void> {
  const wakeUps = listenForWake();
  for (;;) {
    if (workflowInfo().historyLength > historyLimit) return continueAsNew<typeof mergeability>(repoId);
    wakeUps.takeWakeUp();
    const nextInMs = await nextLook(repoId);
    if (nextInMs === 0) await lookAtPullRequests(repoId);
    else if (nextInMs) await wakeUps.wait(nextInMs);
    else if (!wakeUps.takeWakeUp()) return show({ stage: 'done' });
  }
}
