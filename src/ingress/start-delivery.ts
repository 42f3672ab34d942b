import type { Client } from '@temporalio/client';
import { checkIn } from '../platform/postgres/claim-checks.js';
import type { Queryable } from '../platform/postgres/database.js';
import { unlessAlreadyStarted } from '../platform/temporal/already-started.js';
import type { HostWebhook } from '../providers/forge-event.js';
import type { OriginEvent } from '../providers/origin-event.js';
import { deliveryOptions, type DeliveryStart, forgeEventDelivery, promptDelivery, threadDelivery } from './delivery.js';

/** Resolves once Temporal holds the delivery, whether from this call or an earlier one. */
export async function startDelivery(
  temporal: Client,
  deliveryId: string,
  start: DeliveryStart,
  delayMs = 0,
): Promise<void> {
  await temporal.workflow
    .start(start.type, {
      ...deliveryOptions(deliveryId, start),
      workflowIdConflictPolicy: 'USE_EXISTING',
      ...(delayMs > 0 ? { startDelay: delayMs } : { requestEagerStart: true }),
    })
    .catch(unlessAlreadyStarted);
}

/** How any origin's endpoint hands over a prompt or a stop. */
export async function startPromptDelivery(
  db: Queryable,
  temporal: Client,
  deliveryId: string,
  event: OriginEvent,
): Promise<void> {
  await startDelivery(temporal, deliveryId, promptDelivery(event, await checkIn(db, event)));
}

/** The workflow for a webhook of the code host's. */
export async function hostDelivery(db: Queryable, { change, prompt }: HostWebhook): Promise<DeliveryStart> {
  const stored = await checkIn(db, change);
  return prompt ? threadDelivery(prompt, await checkIn(db, prompt), stored) : forgeEventDelivery(change, stored);
}
