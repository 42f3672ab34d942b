import { continueAsNew, sleep, workflowInfo } from '@temporalio/workflow';
import type { TurnKey, TurnReading } from '../turns/turn.js';
import { show } from './show.js';
import { step } from './activities.js';
import { listenForWake } from './wake.js';

export const turnId = (id: string): string => `turn/${id}`;

/** Watches a lease until its turn ends. Then Linear and subscriptions hear of it, or the items are offered again or parked. */
export async function turn(key: TurnKey, leaseMs: number, reportsToLinear?: boolean): Promise<TurnReading['state']> {
  const alarm = listenForWake();
  let reading: TurnReading = { state: 'open', leaseMs };
  if (reportsToLinear) await step((run) => run.reportTurnStart(key));
  while (reading.state === 'open') {
    await alarm.wait(reading.leaseMs);
    reading = await step((run) => run.readTurn(key));
    if (reading.state === 'open' && workflowInfo().continueAsNewSuggested) return continueAsNew<typeof turn>(key, 1);
  }

  if (reading.state !== 'never-leased' && reading.backOffMs > 0) {
    show(
      { stage: 'backing-off' },
      `The turn ${reading.state}. Its items are offered again after ${reading.backOffMs} ms.`,
    );
    await sleep(reading.backOffMs);
  }
  const { parked, hasAcks, subscriptionIds } = await step((run) => run.settleTurn(key));
  await step((run) => run.wake({ topicIds: [key.topicId], subscriptionIds }));
  if (hasAcks) await step((run) => run.sendAcks(key.turnId));
  show({ stage: parked ? 'parked' : 'done' });
  return reading.state;
}
