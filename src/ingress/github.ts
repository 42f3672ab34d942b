import type { ForgeEvent } from '../providers/forge-event.js';
import type { Secret } from '../platform/settings/secret.js';
import { readGitHubWebhook } from '../providers/github/webhook.js';
import { type Door, header } from './endpoint.js';
import type { HoldForgeEvent } from './forge-events.js';

/** GitHub gives up after ten seconds, and does not send it again. */
const deadlineMs = 9000;

export function githubDoor(secret: Secret, hold: HoldForgeEvent): Door<ForgeEvent> {
  return {
    provider: 'github',
    secret,
    deliveryHeader: 'X-GitHub-Delivery',
    signature: (request) => header(request, 'X-Hub-Signature-256')?.match(/^sha256=(.*)$/)?.[1],
    read: (body, request) => readGitHubWebhook(header(request, 'X-GitHub-Event'), body.toString()),
    hold: (deliveryId, event) => hold(deliveryId, event, deadlineMs),
  };
}
