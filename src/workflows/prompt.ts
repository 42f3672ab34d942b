// The steps that every delivery of a prompt or a stop ends with.
import { ApplicationFailure, isCancellation } from '@temporalio/workflow';
import type { Placement, OriginDelivery } from '../providers/origin-event.js';
import { quickActivities, reasonFor } from './activities.js';
import { show } from './show.js';

const { deliverPrompt, deliverStop, recordUndelivered, wake } = quickActivities;

export async function deliver(delivery: OriginDelivery, isAcknowledged: boolean): Promise<Placement | null> {
  const placement = await deliverPrompt(delivery, isAcknowledged).catch((error: unknown) => giveUp(delivery, error));
  if (placement)
    show(
      { agent: placement.agent, stage: 'delivered' },
      `In the inbox of @${placement.agent}, in #${placement.channel}.`,
    );
  else show({ stage: 'done' }, 'The other channel has it.');
  await wake({ originIds: [delivery.sessionId], topicIds: placement ? [placement.topicId] : [] });
  return placement;
}

export async function stop(delivery: OriginDelivery): Promise<null> {
  const toWake = await deliverStop(delivery).catch((error: unknown) => giveUp(delivery, error));
  await wake(toWake);
  show({ stage: 'delivered' });
  return null;
}

export async function giveUp(delivery: OriginDelivery, error: unknown): Promise<never> {
  if (isCancellation(error)) throw error;
  const reason = reasonFor(error);
  show({ stage: 'failed' }, reason);
  await recordUndelivered(delivery, reason);
  await wake({ originIds: [delivery.sessionId] });
  throw ApplicationFailure.nonRetryable(reason, 'Undelivered');
}
