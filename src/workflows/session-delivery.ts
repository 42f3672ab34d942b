import { ApplicationFailure, isCancellation, sleep } from '@temporalio/workflow';
import type { Placement, SessionDelivery } from '../domain/session/event.js';
import { show } from './show.js';
import { once, reasonFor, step } from './activities.js';

/** Acknowledges a Linear session, then puts its prompt in the inbox of the Manager who owns the issue. */
export async function sessionDelivery(delivery: SessionDelivery): Promise<Placement | null> {
  if (delivery.isStop) return stop(delivery);
  // One attempt, and first: Linear allows ten seconds, and the session's workflow retries it.
  return deliver(delivery, await once.acknowledgeSession(delivery.sessionId).catch(() => false));
}

/** The same for a comment or a label, if it is meant for the app. */
export async function commentDelivery(delivery: SessionDelivery): Promise<Placement | null> {
  const { isForApp, mayBeSession } = await step((run) => run.screenTrigger(delivery));
  if (!isForApp) {
    show({ stage: 'done' }, 'It is not meant for the app.');
    return null;
  }
  // The session event of the same mention has more context, so it gets a head start.
  if (mayBeSession) await sleep('3s');
  return deliver(delivery, false);
}

async function deliver(delivery: SessionDelivery, thoughtSent: boolean): Promise<Placement | null> {
  const placement = await step((run) => run.deliverPrompt(delivery, thoughtSent)).catch((error: unknown) =>
    giveUp(delivery, error),
  );
  if (placement)
    show(
      { agent: placement.agent, stage: 'delivered' },
      `In the inbox of @${placement.agent}, in #${placement.channel}.`,
    );
  else show({ stage: 'done' }, 'The other channel has it.');
  await step((run) => run.wake({ sessionIds: [delivery.sessionId], topicIds: placement ? [placement.topicId] : [] }));
  return placement;
}

async function stop(delivery: SessionDelivery): Promise<null> {
  const disturbed = await step((run) => run.deliverStop(delivery)).catch((error: unknown) => giveUp(delivery, error));
  await step((run) => run.wake(disturbed));
  show({ stage: 'delivered' });
  return null;
}

async function giveUp(delivery: SessionDelivery, error: unknown): Promise<never> {
  if (isCancellation(error)) throw error;
  const reason = reasonFor(error);
  show({ stage: 'failed' }, reason);
  await step((run) => run.recordUndelivered(delivery, reason));
  await step((run) => run.wake({ sessionIds: [delivery.sessionId] }));
  throw ApplicationFailure.nonRetryable(reason, 'Undelivered');
}
