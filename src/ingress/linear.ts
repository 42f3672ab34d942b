import type { Client } from '@temporalio/client';
import type { Secret } from '../domain/secret.js';
import { type SessionEvent, sessionName } from '../domain/session-event.js';
import type { Drop } from '../domain/webhooks.js';
import { type LinearWebhook, readLinearWebhook } from '../linear/webhook.js';
import { checkIn } from '../store/claim-checks.js';
import type { Database } from '../store/database.js';
import { within } from '../temporal/deadline.js';
import { startSessionDelivery } from '../temporal/deliveries.js';
import type { Door } from './door.js';
import type { HoldForgeEvent } from './forge-events.js';

/** Linear gives up after five seconds. A 503 before then tells it the same, and tells our log why. */
const deadlineMs = 4000;

export function linearDoor(
  secret: Secret,
  db: Database,
  temporal: Client,
  holdForgeEvent: HoldForgeEvent,
): Door<Exclude<LinearWebhook, Drop>> {
  function holdSession(deliveryId: string, session: SessionEvent): Promise<undefined> {
    return within(temporal, deadlineMs, async () => {
      const delivery = { sessionId: session.sessionId, event: await checkIn(db, session) };
      await startSessionDelivery(temporal, deliveryId, sessionName(session), delivery);
      return undefined;
    });
  }

  return {
    provider: 'linear',
    secret,
    deliveryHeader: 'Linear-Delivery',
    signature: (request) => request.get('Linear-Signature'),
    read: (body) => readLinearWebhook(JSON.parse(body.toString()), Date.now()),
    hold: (deliveryId, event) =>
      'session' in event ? holdSession(deliveryId, event.session) : holdForgeEvent(deliveryId, event, deadlineMs),
  };
}
