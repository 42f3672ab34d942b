import type { Client } from '@temporalio/client';
import type { Secret } from '../platform/settings/secret.js';
import { refuseOversizedJson } from '../platform/json-limits.js';
import type { LinearBehaviour } from '../domain/session/event.js';
import type { Drop } from '../providers/webhook.js';
import { type LinearWebhook, readLinearWebhook } from '../providers/linear/webhook.js';
import type { Database } from '../platform/postgres/database.js';
import { within } from '../platform/temporal/deadline.js';
import { startAccessChange, startSessionDelivery, startUndelegation } from '../temporal/deliveries.js';
import { type Door, header } from './endpoint.js';
import { forgeEventHolder } from './forge-events.js';

/** Linear gives up after five seconds. A 503 before then tells it the same, and tells our log why. */
const deadlineMs = 4000;

type Event = Exclude<LinearWebhook, Drop>;

export function linearDoor(secret: Secret, behaviour: LinearBehaviour, db: Database, temporal: Client): Door<Event> {
  const holdChange = forgeEventHolder(db, temporal);

  async function hold(deliveryId: string, event: Event): Promise<Drop | undefined> {
    if ('session' in event) await startSessionDelivery(db, temporal, deliveryId, event.session);
    else if ('undelegation' in event) await startUndelegation(temporal, deliveryId, event.undelegation);
    else if ('alert' in event) await startAccessChange(temporal, deliveryId, event.alert);
    else {
      // The prompt is session work, so it must not wait in the subscribers' queue.
      if (event.trigger) await startSessionDelivery(db, temporal, `${deliveryId}/prompt`, event.trigger);
      const dropped = await holdChange(deliveryId, event.change, deadlineMs);
      if (!event.trigger) return dropped;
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
