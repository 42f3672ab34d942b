import { continueAsNew, sleep, workflowInfo } from '@temporalio/workflow';
import type { TurnKey, TurnReading } from '../turns/turn.js';
import { quickActivities } from './activities.js';
import { show } from './show.js';
import { listenForWake } from './wake.js';

const { readTurn, reportTurnStart, sendAcks, settleTurn, wake } = quickActivities;

/** Watches a lease until its turn ends. Then origins and subscriptions hear of it, or the items are offered again or parked. */
export async function turn(key: TurnKey, leaseMs: number, reportsToOrigins?: boolean): Promise<TurnReading['state']> {
  const wakeUps = listenForWake();
  let reading: TurnReading = { state: 'open', leaseMs };
  // Only a release that left this to the workflow asks for it.
  if (reportsToOrigins) await reportTurnStart(key);
  while (reading.state === 'open') {
    await wakeUps.wait(reading.leaseMs);
    reading = await readTurn(key);
    if (reading.state === 'open' && workflowInfo().continueAsNewSuggested) return continueAsNew<typeof turn>(key, 1);
  }

  if (reading.state !== 'never-leased' && reading.backOffMs > 0) {
    show(
      { stage: 'backing-off' },
      `The turn ${reading.state}. Its items are offered again after ${reading.backOffMs} ms.`,
    );
    await sleep(reading.backOffMs);
  }
  const settled = 'settlement' in reading ? reading.settlement : undefined;
  const { parked, hasAcks, subscriptionIds, agentIds } = settled ?? (await settleTurn(key));
  await wake({ topicIds: [key.topicId], subscriptionIds, agentIds });
  if (hasAcks) await sendAcks(key.turnId);
  show({ stage: parked ? 'parked' : 'done' });
  return reading.state;
}
