import type { Undelegation } from '../providers/origin-event.js';
import { quickActivities } from './activities.js';
import { show } from './show.js';

const { deliverUndelegation, wake } = quickActivities;

/** Stops the topic of an issue that was un-delegated, cancelled or removed, as a stop in its session would. */
export async function undelegation(event: Undelegation): Promise<void> {
  const toWake = await deliverUndelegation(event);
  await wake(toWake);
  show({ stage: 'delivered' });
}
