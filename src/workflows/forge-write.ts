import { isCancellation } from '@temporalio/workflow';
import type { Written } from '../providers/writer.js';
import { show } from './show.js';
import { reasonFor, slowly, step } from './activities.js';

export const forgeWriteId = (agent: string, requestId: string): string => `write/${agent}/${requestId}`;

/** Makes an agent's stamped write once, records who owns the result, and subscribes the agent to it. */
export async function forgeWrite(writeId: string): Promise<Written & { subscriptionId?: string }> {
  const written = await slowly.performWrite(writeId).catch((error: unknown) => {
    if (!isCancellation(error)) show({ stage: 'failed' }, reasonFor(error));
    throw error;
  });
  show({ stage: 'reading' }, written.url);
  const { subscriptionId, toWake } = await slowly.subscribeWriter(writeId, written);
  if (subscriptionId) await step((run) => run.wake({ subscriptionIds: [subscriptionId, ...toWake] }));
  show({ stage: 'done' }, written.url);
  return { ...written, subscriptionId };
}
