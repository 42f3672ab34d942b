import { continueAsNew, defineSignal, setHandler, workflowInfo } from '@temporalio/workflow';
import { type Awaited, type ForgeNotificationAck, overdueMs } from '../subscriptions/notification.js';
import { show } from './show.js';
import { step } from './activities.js';
import { historyLimit, listenForWake } from './wake.js';

export const subscriptionId = (id: string): string => `subscription/${id}`;

/** Sent when the turn that held a notification completes. */
export const ackSignal = defineSignal<[ForgeNotificationAck]>('ForgeNotificationAck');

/** Advances `delivered_revision` as acks come in. It ends when nothing is left to wait for. */
export async function subscription(id: string): Promise<void> {
  const alarm = listenForWake();
  setHandler(ackSignal, () => alarm.ring());
  for (;;) {
    if (workflowInfo().historyLength > historyLimit) return continueAsNew<typeof subscription>(id);
    alarm.rang();
    const awaited = await step((run) => run.advanceSubscription(id));
    if (awaited) {
      const untilOverdueMs = overdueMs - awaited.waitedMs;
      show({ agent: awaited.agent, stage: untilOverdueMs > 0 ? 'awaiting-ack' : 'overdue' }, describe(awaited));
      await alarm.wait(untilOverdueMs > 0 ? untilOverdueMs : undefined);
    } else if (!alarm.rang()) {
      return show({ stage: 'done' });
    }
  }
}

function describe({ agent, sequence, change, since, behind, itemState }: Awaited): string {
  const parked = itemState === 'parked' ? ' It is parked, and a sweep sends a catch-up in its place.' : '';
  return `Waiting since ${since} for @${agent} to finish a turn with notification ${sequence} (${change}). ${behind} more came after it.${parked}`;
}
