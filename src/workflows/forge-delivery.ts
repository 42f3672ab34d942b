import { sleep } from '@temporalio/workflow';
import type { Checked } from '../platform/postgres/claim-check.js';
import type { ForgeEvent, ReadRequest } from '../providers/forge-event.js';
import { show } from './show.js';
import { slowly, step } from './activities.js';

/** How long to let a provider's API catch up with its webhook. After that the sweep has it. */
const lagWaits = ['1s', '5s', '30s'] as const;

/** Applies an event to the snapshots it concerns, which notifies their subscribers, and reads what it leaves open. */
export async function forgeDelivery(event: Checked<ForgeEvent>): Promise<void> {
  const { toWake, notificationIds, reads } = await step((run) => run.applyEvent(event));
  await wake(toWake);
  if (reads.length > 0) show({ stage: 'reading' });
  const notifiedByReads = await Promise.all(reads.map(readUntilCurrent));
  show({ stage: notificationIds.length > 0 || notifiedByReads.includes(true) ? 'delivered' : 'done' });
}

/** Returns whether anyone was notified. */
async function readUntilCurrent(request: ReadRequest): Promise<boolean> {
  let notified = false;
  for (const wait of [...lagWaits, undefined]) {
    const { toWake, notificationIds, lagging } = await slowly.readAfterEvent(request);
    notified ||= notificationIds.length > 0;
    await wake(toWake);
    if (!lagging || !wait) break;
    await sleep(wait);
  }
  return notified;
}

async function wake(subscriptionIds: string[]): Promise<void> {
  if (subscriptionIds.length > 0) await step((run) => run.wake({ subscriptionIds }));
}
