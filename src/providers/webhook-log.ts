import type { HostWebhook } from './forge-event.js';
import type { Tally } from './reader.js';
import type { Drop } from './webhook.js';

export interface FailedWebhook {
  /** The provider's ID for this attempt. */
  id: string;
  /** The one in the webhook's header, which every attempt shares. */
  deliveryId: string;
  at: string;
  repoId: string;
  /** It can be of use even in a repository that nobody watches. */
  mayBePrompt: boolean;
}

/** The code host's own record of the webhooks that it sent. Each method fails with `Refusal` or `Unavailable`. */
export interface WebhookLog {
  /** Those of use to us that no attempt since that time has delivered, oldest first. */
  listFailed(since: Date, tally: Tally): Promise<FailedWebhook[]>;
  read(id: string, tally: Tally): Promise<HostWebhook | Drop>;
}
