import { type Client, WorkflowNotFoundError } from '@temporalio/client';
import type { ForgeNotificationAck } from './notification.js';
import type { SubscriptionLabel } from './subscriptions.js';
import { ackSignal, subscription, subscriptionId } from '../workflows/subscription.js';
import { wakeSignal } from '../workflows/wake.js';
import { promptly } from '../platform/temporal/deadline.js';
import { type StartOptions, startOptions } from '../platform/temporal/start-options.js';

export async function wakeSubscriptions(temporal: Client, labels: SubscriptionLabel[]): Promise<void> {
  for (const label of labels) {
    await promptly(temporal, () =>
      temporal.workflow.signalWithStart(subscription, { ...optionsFor(label), signal: wakeSignal }),
    );
  }
}

export async function sendAck(temporal: Client, label: SubscriptionLabel, ack: ForgeNotificationAck): Promise<void> {
  await promptly(temporal, () =>
    temporal.workflow.signalWithStart(subscription, { ...optionsFor(label), signal: ackSignal, signalArgs: [ack] }),
  );
}

/** Lets the workflow of a subscription that has ended or moved see that, if it is running. */
export async function nudgeSubscription(temporal: Client, id: string): Promise<void> {
  await promptly(temporal, () => temporal.workflow.getHandle(subscriptionId(id)).signal(wakeSignal)).catch(
    (error: unknown) => {
      if (!(error instanceof WorkflowNotFoundError)) throw error;
    },
  );
}

function optionsFor({ id, provider, name, agent }: SubscriptionLabel): StartOptions & { args: [string] } {
  const labels = { provider, artifact: name, agent, stage: 'awaiting-ack' } as const;
  return { ...startOptions('forge', subscriptionId(id), `Subscription to ${name}`, labels), args: [id] };
}
