import { continueAsNew, workflowInfo } from '@temporalio/workflow';
import { quickActivities, slowActivities } from './activities.js';
import { show } from './show.js';
import { historyLimit, listenForWake } from './wake.js';

const { advanceWaits } = quickActivities;
const { tellOfWaits } = slowActivities;

/** Ends each of an agent's waits when its time comes, and has origins told of new ones. It ends when none has a timer. */
export async function waits(agentId: string): Promise<void> {
  const wakeUps = listenForWake();
  for (;;) {
    if (workflowInfo().historyLength > historyLimit) return continueAsNew<typeof waits>(agentId);
    wakeUps.takeWakeUp();
    const { nextInMs, hasUntold } = await advanceWaits(agentId);
    if (hasUntold) await tellOfWaits(agentId);
    else if (nextInMs) await wakeUps.wait(nextInMs);
    else if (nextInMs === null && !wakeUps.takeWakeUp()) return show({ stage: 'done' });
  }
}
