import type { Applied } from '../activities/forge-events.js';
import { patched, sleep } from '@temporalio/workflow';
import type { Checked } from '../platform/postgres/claim-check.js';
import type { ForgeEvent, ReadRequest } from '../providers/forge-event.js';
import { quickActivities, slowActivities } from './activities.js';
import { show } from './show.js';

const { applyEvent, wake } = quickActivities;
const { readAfterEvent } = slowActivities;

/** How long to let a provider's API catch up with its webhook. After that the sweep has it. */
const lagWaits = ['1s', '5s', '30s'] as const;

/** Applies an event to the snapshots it concerns, which notifies their subscribers, and reads what it leaves open. */
export async function forgeDelivery(event: Checked<ForgeEvent>): Promise<void> {
  const { reads, ...applied } = await applyEvent(event);
  await wakeThoseTold(applied);
  if (reads.length > 0) show({ stage: 'reading' });
  const notifiedByReads = await Promise.all(reads.map(readUntilCurrent));
  show({ stage: applied.notificationIds.length > 0 || notifiedByReads.includes(true) ? 'delivered' : 'done' });
}

/** Returns whether anyone was notified. */
async function readUntilCurrent(request: ReadRequest): Promise<boolean> {
  let notified = false;
  for (const wait of [...lagWaits, undefined]) {
    const { lagging, ...applied } = await readAfterEvent(request);
    notified ||= applied.notificationIds.length > 0;
    await wakeThoseTold(applied);
    if (!lagging || !wait) break;
    await sleep(wait);
  }
  return notified;
}

async function wakeThoseTold({ toWake: subscriptionIds, topicIds = [] }: Applied): Promise<void> {
  if (subscriptionIds.length > 0 || (topicIds.length > 0 && patched('wake-owning-topics')))
    await wake({ subscriptionIds, topicIds });
}
