import { type Client, WorkflowExecutionAlreadyStartedError } from '@temporalio/client';
import type { Checked } from '../domain/claim-check.js';
import type { ForgeEvent } from '../domain/forge/event.js';
import type { SessionDelivery } from '../domain/session-event.js';
import { forgeDelivery } from '../workflows/forge-delivery.js';
import { sessionDelivery } from '../workflows/session-delivery.js';
import { startOptions } from './start-options.js';

/** Temporal's default would run a completed delivery again. With these, only a failed one runs again. */
const oncePerDelivery = {
  workflowIdReusePolicy: 'ALLOW_DUPLICATE_FAILED_ONLY',
  workflowIdConflictPolicy: 'USE_EXISTING',
  requestEagerStart: true,
} as const;

/** Resolves once Temporal holds the delivery, whether from this call or an earlier one. */
export async function startSessionDelivery(
  temporal: Client,
  deliveryId: string,
  name: string,
  delivery: SessionDelivery,
): Promise<void> {
  const labels = { provider: 'linear', artifact: name, stage: 'received' } as const;
  const options = startOptions('sessions', deliveryId, `Prompt from Linear for ${name}`, labels);
  await temporal.workflow
    .start(sessionDelivery, { ...options, ...oncePerDelivery, args: [delivery] })
    .catch(unlessHeld);
}

export async function startForgeDelivery(
  temporal: Client,
  deliveryId: string,
  { provider, name, subject }: ForgeEvent,
  checked: Checked<ForgeEvent>,
): Promise<void> {
  const options = startOptions('forge', deliveryId, `${name} for ${subject}`, {
    provider,
    artifact: subject,
    stage: 'received',
  });
  await temporal.workflow.start(forgeDelivery, { ...options, ...oncePerDelivery, args: [checked] }).catch(unlessHeld);
}

function unlessHeld(error: unknown): void {
  if (!(error instanceof WorkflowExecutionAlreadyStartedError)) throw error;
}
