import { isCancellation } from '@temporalio/workflow';
import type { OriginDelivery, ThreadDelivery } from '../providers/origin-event.js';
import { oneAttempt, quickActivities, slowActivities } from './activities.js';
import { forgeDelivery } from './forge-delivery.js';
import { deliver, giveUp, stop } from './prompt.js';
import { show } from './show.js';

const { acknowledgePrompt, screenTrigger } = quickActivities;
const { readThread } = slowActivities;

/** Delivers a comment or a label at the code host: as a prompt if it asks for work, and then as news to subscribers. */
export async function threadDelivery({ prompt, change }: ThreadDelivery): Promise<void> {
  const { isForApp, lacksAccess } = await screenTrigger(prompt);
  if (isForApp) await (prompt.isStop ? stop(prompt) : ask(prompt));
  else show({ stage: 'done' }, lacksAccess ? 'Its author has no write access.' : 'It is not meant for the app.');

  // Afterwards, so that the topic which has had it as a prompt is not notified of it too.
  await forgeDelivery(change);
  if (isForApp) show({ stage: 'delivered' });
}

async function ask(prompt: OriginDelivery): Promise<void> {
  // One attempt at first, so that a reaction which fails holds up no work.
  const isAcknowledged = await oneAttempt.acknowledgePrompt(prompt).then(
    () => true,
    (error: unknown) => (isCancellation(error) ? Promise.reject(error) : false),
  );
  await deliver(await readThread(prompt).catch((error: unknown) => giveUp(prompt, error)), false);
  if (!isAcknowledged) await acknowledgePrompt(prompt);
}
