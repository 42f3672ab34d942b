import type { ForgeEvent } from '../../src/providers/forge-event.js';
import type { TriggerSettings } from '../../src/providers/github/triggers.js';
import { parseBody, readPayload } from '../../src/providers/github/webhook.js';
import type { Drop } from '../../src/providers/webhook.js';

export const noTriggers: TriggerSettings = { triggers: [], triggerLabel: 'doorsill', slug: () => undefined };

/** What a webhook of GitHub's holds for subscribers. */
export function readGitHubWebhook(event: string | undefined, text: string): ForgeEvent | Drop {
  const read = readPayload(event, parseBody(text), noTriggers);
  return 'drop' in read ? read : read.change;
}
