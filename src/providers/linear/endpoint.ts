import type { Client } from '@temporalio/client';
import pTimeout from 'p-timeout';
import { isKnownIssue } from '../../conversations/issues.js';
import {
  accessChangeDelivery,
  delegationDelivery,
  issueChangeDelivery,
  undelegationDelivery,
} from '../../ingress/delivery.js';
import { type Endpoint, header } from '../../ingress/endpoint.js';
import { forgeEventHolder } from '../../ingress/forge-events.js';
import { startDelivery, startPromptDelivery } from '../../ingress/start-delivery.js';
import { refuseOversizedJson } from '../../platform/json-limits.js';
import type { Database } from '../../platform/postgres/database.js';
import type { LinearBehaviour } from '../../platform/settings/config.js';
import type { Secret } from '../../platform/settings/secret.js';
import { within } from '../../platform/temporal/deadline.js';
import { isInAnyGraph } from '../../routing/epics/graphs.js';
import type { Drop } from '../webhook.js';
import { type LinearWebhook, readLinearWebhook } from './webhook.js';

/** Linear gives up after five seconds. A 503 before then tells it the same, and tells our log why. */
const deadlineMs = 4000;

const unusedChange: Drop = { drop: 'unused_change', detail: 'The change to the issue concerns no agent.' };

type Event = Exclude<LinearWebhook, Drop>;

export function linearEndpoint(
  secret: Secret,
  behaviour: LinearBehaviour,
  db: Database,
  temporal: Client,
): Endpoint<Event> {
  const holdChange = forgeEventHolder(db, temporal);

  /** A workspace changes many issues that no agent has had. When unsure, start the workflow. */
  async function unlessSlow(mayMatter: Promise<boolean>): Promise<boolean> {
    return pTimeout(mayMatter, { milliseconds: 500 }).catch(() => true);
  }

  async function hold(deliveryId: string, event: Event): Promise<Drop | undefined> {
    if ('session' in event) await startPromptDelivery(db, temporal, deliveryId, event.session);
    else if ('alert' in event) await startDelivery(temporal, deliveryId, accessChangeDelivery('linear', event.alert));
    else {
      // All but the change is session work, so it must not wait in the subscribers' queue.
      const { change, trigger, undelegation, hasDelegate } = event;
      const delegation = behaviour.triggers.includes('sessions') && event.delegation;
      const stop =
        undelegation &&
        (!undelegation.reason || hasDelegate || (await unlessSlow(isKnownIssue(db, undelegation.issue.id)))) &&
        undelegation;
      const stopId = change || event.delegation ? `${deliveryId}/stop` : deliveryId;
      if (stop) await startDelivery(temporal, stopId, undelegationDelivery(stop));
      if (delegation) await startDelivery(temporal, `${deliveryId}/delegation`, delegationDelivery(delegation));
      if (trigger) await startPromptDelivery(db, temporal, `${deliveryId}/prompt`, trigger);
      const isOnlyForGraph = !change && !stop;
      const changed = event.changed && (await unlessSlow(isInAnyGraph(db, event.changed))) && event.changed;
      if (changed)
        await startDelivery(
          temporal,
          isOnlyForGraph ? deliveryId : `${deliveryId}/graph`,
          issueChangeDelivery(changed),
        );
      const dropped = change ? await holdChange(deliveryId, change, deadlineMs) : unusedChange;
      if (!stop && !delegation && !trigger && !changed) return dropped;
    }
    return undefined;
  }

  return {
    provider: 'linear',
    secret,
    deliveryHeader: 'Linear-Delivery',
    signature: (request) => header(request, 'Linear-Signature'),
    read(body) {
      const text = body.toString();
      refuseOversizedJson(text);
      return readLinearWebhook(JSON.parse(text), Date.now(), behaviour);
    },
    hold: (deliveryId, event) => within(temporal, deadlineMs, () => hold(deliveryId, event)),
  };
}
