import type { Undelegation } from '../domain/session/event.js';
import { show } from './show.js';
import { step } from './activities.js';

/** Stops the topic, as a stop in its session would. */
export async function undelegation(event: Undelegation): Promise<void> {
  const disturbed = await step((run) => run.deliverUndelegation(event));
  await step((run) => run.wake(disturbed));
  show({ stage: 'delivered' });
}
