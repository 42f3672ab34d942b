import { isCancellation } from '@temporalio/workflow';
import type { FinishedWrite } from '../providers/writer.js';
import { quickActivities, reasonFor, slowActivities } from './activities.js';
import { show } from './show.js';

const { wake } = quickActivities;
const { performWrite, subscribeWriter } = slowActivities;

/** Makes an agent's stamped write once, records who owns the result, and subscribes the agent to it. */
export async function forgeWrite(writeId: string): Promise<FinishedWrite> {
  const written = await performWrite(writeId).catch((error: unknown) => {
    if (!isCancellation(error)) show({ stage: 'failed' }, reasonFor(error));
    throw error;
  });
  show({ stage: 'reading' }, written.url);
  const { subscriptionId, toWake, topicIds } = await subscribeWriter(writeId, written);
  if (subscriptionId) await wake({ subscriptionIds: [subscriptionId, ...toWake], topicIds });
  show({ stage: 'done' }, written.url);
  return { ...written, subscriptionId };
}
