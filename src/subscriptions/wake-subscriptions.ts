import { type Client, WorkflowNotFoundError } from '@temporalio/client';
import { promptly } from '../platform/temporal/deadline.js';
import { laneOptions } from '../platform/temporal/lanes.js';
import { wakeSignalName } from '../platform/temporal/signals.js';
import type { StartOptions } from '../platform/temporal/start-options.js';
import { wakeWorkflow } from '../platform/temporal/wake-workflow.js';
import { ackSignalName, type ForgeNotificationAck } from './notification.js';
import type { SubscriptionLabel } from './subscriptions.js';

export async function wakeSubscriptions(temporal: Client, labels: SubscriptionLabel[]): Promise<void> {
  for (const label of labels) await wakeWorkflow(temporal, 'subscription', optionsFor(label), label.id);
}

export async function sendAck(temporal: Client, label: SubscriptionLabel, ack: ForgeNotificationAck): Promise<void> {
  await promptly(temporal, () =>
    temporal.workflow.signalWithStart('subscription', {
      ...optionsFor(label),
      args: [label.id],
      signal: ackSignalName,
      signalArgs: [ack],
    }),
  );
}

/** Lets the workflow of a subscription that has ended or moved see that, if it is running. */
export async function nudgeSubscription(temporal: Client, id: string): Promise<void> {
  await promptly(temporal, () => temporal.workflow.getHandle(`subscription/${id}`).signal(wakeSignalName)).catch(
    (error: unknown) => {
      if (!(error instanceof WorkflowNotFoundError)) throw error;
    },
  );
}

function optionsFor({ id, provider, name, agent }: SubscriptionLabel): StartOptions {
  const labels = { provider, artifact: name, agent, stage: 'awaiting-ack' } as const;
  return laneOptions('forge', `subscription/${id}`, `Subscription to ${name}`, labels);
}
