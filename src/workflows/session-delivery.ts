import { sleep } from '@temporalio/workflow';
import type { Delegation, Placement, OriginDelivery } from '../providers/origin-event.js';
import { oneAttempt, quickActivities, slowActivities } from './activities.js';
import { deliver, stop } from './prompt.js';
import { show } from './show.js';

const { screenTrigger } = quickActivities;
const { openSession } = slowActivities;
const { acknowledgeSession } = oneAttempt;

/** Acknowledges a session, then puts its prompt in the inbox of the Manager who owns the issue. */
export async function sessionDelivery(delivery: OriginDelivery): Promise<Placement | null> {
  if (delivery.isStop) return stop(delivery);
  // One attempt, and first: the provider allows only seconds, and the origin's own workflow retries it.
  return deliver(delivery, await acknowledgeSession(delivery.sessionId, delivery.provider).catch(() => false));
}

/** The same for a comment or a label, if it is meant for the app. */
export async function commentDelivery(delivery: OriginDelivery): Promise<Placement | null> {
  const { isForApp, mayBeSession } = await screenTrigger(delivery);
  if (!isForApp) {
    show({ stage: 'done' }, 'It is not meant for the app.');
    return null;
  }
  // The session event of the same mention has more context, so it gets a head start.
  if (mayBeSession) await sleep('3s');
  return deliver(delivery, false);
}

/** The same for a delegation that the tracker opened no session for. Any other is left to its session event. */
export async function issueDelegation(delegation: Delegation): Promise<Placement | null> {
  // An ordinary delegation's session may be made after its issue update is sent.
  await sleep('4s');
  const delivery = await openSession(delegation);
  if (!delivery) {
    show({ stage: 'done' }, 'It has a session already, or is not for the app.');
    return null;
  }
  return ownSessionDelivery(delivery);
}

/** The same for a session that Doorsill has opened itself. */
export async function ownSessionDelivery(delivery: OriginDelivery): Promise<Placement | null> {
  const isAcknowledged = await acknowledgeSession(delivery.sessionId).catch(() => false);
  // The tracker sends a session event for this session too. That has more context, so it gets a head start.
  await sleep('2s');
  return deliver(delivery, isAcknowledged);
}
