import { continueAsNew, defineSignal, setHandler, workflowInfo } from '@temporalio/workflow';
import { ackSignalName, type Awaited, type ForgeNotificationAck, overdueMs } from '../subscriptions/notification.js';
import { quickActivities } from './activities.js';
import { show } from './show.js';
import { historyLimit, listenForWake } from './wake.js';

const { advanceSubscription } = quickActivities;

const ackSignal = defineSignal<[ForgeNotificationAck]>(ackSignalName);

/** Advances `delivered_revision` as acks come in. It ends when nothing is left to wait for. */
export async function subscription(id: string): Promise<void> {
  const wakeUps = listenForWake();
  setHandler(ackSignal, () => wakeUps.add());
  for (;;) {
    if (workflowInfo().historyLength > historyLimit) return continueAsNew<typeof subscription>(id);
    wakeUps.takeWakeUp();
    const awaited = await advanceSubscription(id);
    if (awaited) {
      const untilOverdueMs = overdueMs - awaited.waitedMs;
      show({ agent: awaited.agent, stage: untilOverdueMs > 0 ? 'awaiting-ack' : 'overdue' }, describe(awaited));
      await wakeUps.wait(untilOverdueMs > 0 ? untilOverdueMs : undefined);
    } else if (!wakeUps.takeWakeUp()) {
      return show({ stage: 'done' });
    }
  }
}

function describe({ agent, sequence, change, since, behind, itemState }: Awaited): string {
  const parked = itemState === 'parked' ? ' It is parked, and a sweep sends a catch-up in its place.' : '';
  return `Waiting since ${since} for @${agent} to finish a turn with notification ${sequence} (${change}). ${behind} more came after it.${parked}`;
}
