import type { Applied } from '../activities/forge-events.js';
import type { Duration } from '@temporalio/common';
import { patched, sleep, workflowInfo } from '@temporalio/workflow';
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
  const { reads, ...applied } = await applyEvent(event, workflowInfo().workflowId);
  await wakeThoseTold(applied);
  if (reads.length > 0) show({ stage: 'reading' });
  const notifiedByReads = await Promise.all(reads.map(readUntilCurrent));
  show({ stage: applied.notificationIds.length > 0 || notifiedByReads.includes(true) ? 'delivered' : 'done' });
}

/** Reads again for as long as later events call for it, or the provider lags. Returns whether anyone was notified. */
async function readUntilCurrent(first: ReadRequest): Promise<boolean> {
  let notified = false;
  let lags = 0;
  for (let request = first, wait: Duration | undefined = first.waitMs; ;) {
    if (wait) await sleep(wait);
    const { lagging, next, ...applied } = await readAfterEvent(request);
    notified ||= applied.notificationIds.length > 0;
    await wakeThoseTold(applied);
    lags = lagging ? lags + 1 : 0;
    wait = lagging ? lagWaits[lags - 1] : next?.waitMs;
    if (wait === undefined) return notified;
    request = next ?? request;
  }
}

async function wakeThoseTold({ toWake: subscriptionIds, topicIds = [] }: Applied): Promise<void> {
  if (subscriptionIds.length > 0 || (topicIds.length > 0 && patched('wake-owning-topics')))
    await wake({ subscriptionIds, topicIds });
}
