import { ApplicationFailure, isCancellation } from '@temporalio/workflow';
import type { Placement, SessionDelivery } from '../domain/session-event.js';
import { show } from './show.js';
import { once, reasonFor, step } from './step.js';

/** Acknowledges a Linear session, then puts its prompt in the inbox of the Manager who owns the issue. */
export async function sessionDelivery(delivery: SessionDelivery): Promise<Placement> {
  // One attempt, and first: Linear allows ten seconds, and the session's workflow retries it.
  const thoughtSent = await once.acknowledgeSession(delivery.sessionId).catch(() => false);
  const placement = await step((run) => run.deliverPrompt(delivery, thoughtSent)).catch((error: unknown) =>
    giveUp(delivery, error),
  );
  show(
    { agent: placement.agent, stage: 'delivered' },
    `In the inbox of @${placement.agent}, in #${placement.channel}.`,
  );
  await step((run) => run.wakeSession(delivery.sessionId));
  return placement;
}

async function giveUp(delivery: SessionDelivery, error: unknown): Promise<never> {
  if (isCancellation(error)) throw error;
  const reason = reasonFor(error);
  show({ stage: 'failed' }, reason);
  await step((run) => run.recordUndelivered(delivery, reason));
  await step((run) => run.wakeSession(delivery.sessionId));
  throw ApplicationFailure.nonRetryable(reason, 'Undelivered');
}
