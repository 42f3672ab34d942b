// Each start resolves once Temporal holds the delivery, whether from this call or an earlier one.
import { type Client, WorkflowExecutionAlreadyStartedError } from '@temporalio/client';
import type { Alert } from '../providers/linear/alerts.js';
import type { ForgeEvent } from '../providers/forge-event.js';
import { type SessionEvent, sessionName, type Undelegation } from '../domain/session/event.js';
import { checkIn } from '../platform/postgres/claim-checks.js';
import type { Queryable } from '../platform/postgres/database.js';
import { accessChange } from '../workflows/access-change.js';
import { forgeDelivery } from '../workflows/forge-delivery.js';
import { searchAttributes } from '../platform/temporal/search-attributes.js';
import { commentDelivery, sessionDelivery } from '../workflows/session-delivery.js';
import { undelegation } from '../workflows/undelegation.js';
import { startOptions } from '../platform/temporal/start-options.js';

/** Temporal's default would run a completed delivery again. With these, only a failed one runs again. */
const oncePerDelivery = {
  workflowIdReusePolicy: 'ALLOW_DUPLICATE_FAILED_ONLY',
  workflowIdConflictPolicy: 'USE_EXISTING',
  requestEagerStart: true,
} as const;

const fromLinear = { provider: 'linear', stage: 'received' } as const;

export async function startSessionDelivery(
  db: Queryable,
  temporal: Client,
  deliveryId: string,
  event: SessionEvent,
): Promise<void> {
  const isStop = event.prompt.role === 'stop';
  const name = sessionName(event);
  const options = startOptions('sessions', deliveryId, `${isStop ? 'Stop' : 'Prompt'} from Linear for ${name}`, {
    ...fromLinear,
    artifact: name,
  });
  const delivery = { sessionId: event.sessionId, isStop, event: await checkIn(db, event) };
  await temporal.workflow
    .start(event.thread ? commentDelivery : sessionDelivery, { ...options, ...oncePerDelivery, args: [delivery] })
    .catch(unlessHeld);
}

export async function startUndelegation(temporal: Client, deliveryId: string, event: Undelegation): Promise<void> {
  const name = event.issue.identifier ?? event.issue.id;
  const options = startOptions('sessions', deliveryId, `Un-delegation of ${name}`, { ...fromLinear, artifact: name });
  await temporal.workflow.start(undelegation, { ...options, ...oncePerDelivery, args: [event] }).catch(unlessHeld);
}

export async function startAccessChange(temporal: Client, deliveryId: string, alert: Alert): Promise<void> {
  const options = startOptions('sessions', deliveryId, "A change to the app's access in Linear", fromLinear);
  await temporal.workflow.start(accessChange, { ...options, ...oncePerDelivery, args: [alert] }).catch(unlessHeld);
}

export async function startForgeDelivery(
  db: Queryable,
  temporal: Client,
  deliveryId: string,
  event: ForgeEvent,
): Promise<void> {
  const { provider, name, subject } = event;
  const options = startOptions('forge', deliveryId, `${name} for ${subject}`, {
    provider,
    artifact: subject,
    stage: 'received',
  });
  await temporal.workflow
    .start(forgeDelivery, { ...options, ...oncePerDelivery, args: [await checkIn(db, event)] })
    .catch(unlessHeld);
}

/** By the names that their workflows show. Listing is rate-limited, so this is for no hot path. */
export async function issuesWithDeliveriesUnderWay(temporal: Client): Promise<Set<string | undefined>> {
  const names = new Set<string | undefined>();
  const query = `WorkflowType IN ('sessionDelivery', 'commentDelivery') AND ExecutionStatus = 'Running'`;
  for await (const { typedSearchAttributes } of temporal.workflow.list({ query }))
    names.add(typedSearchAttributes.get(searchAttributes.artifact));
  return names;
}

export function unlessHeld(error: unknown): void {
  if (!(error instanceof WorkflowExecutionAlreadyStartedError)) throw error;
}
