import type { Client } from '@temporalio/client';
import { type Endpoint, header } from '../../ingress/endpoint.js';
import { forgeEventHolder } from '../../ingress/forge-events.js';
import { hostDelivery, startDelivery } from '../../ingress/start-delivery.js';
import { unwatchedDropper } from '../../ingress/unwatched.js';
import type { Database } from '../../platform/postgres/database.js';
import type { Secret } from '../../platform/settings/secret.js';
import { within } from '../../platform/temporal/deadline.js';
import type { HostWebhook } from '../forge-event.js';
import { glanceAtRepository } from './glance.js';
import type { TriggerSettings } from './triggers.js';
import { parseBody, readPayload } from './webhook.js';

/** GitHub gives up after ten seconds, and does not send it again. */
const deadlineMs = 9000;

export function githubEndpoint(
  secret: Secret,
  triggers: TriggerSettings,
  db: Database,
  temporal: Client,
): Endpoint<HostWebhook> {
  const holdChange = forgeEventHolder(db, temporal);
  const dropIfUnwatched = unwatchedDropper(db);
  return {
    provider: 'github',
    secret,
    deliveryHeader: 'X-GitHub-Delivery',
    signature: (request) => header(request, 'X-Hub-Signature-256')?.match(/^sha256=(.*)$/)?.[1],
    async dropUnread(body, request) {
      const repoId = glanceAtRepository(header(request, 'X-GitHub-Event') ?? '', body, triggers);
      return repoId ? dropIfUnwatched(repoId) : undefined;
    },
    read: (body, request) => readPayload(header(request, 'X-GitHub-Event'), parseBody(body.toString()), triggers),
    async hold(deliveryId, webhook) {
      if (!webhook.prompt) return holdChange(deliveryId, webhook.change, deadlineMs);
      // A person is waiting, so it does not queue behind subscribers' news.
      await within(temporal, deadlineMs, async () =>
        startDelivery(temporal, deliveryId, await hostDelivery(db, webhook)),
      );
      return undefined;
    },
  };
}
