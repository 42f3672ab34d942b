import {
  ActivityFailure,
  ApplicationFailure,
  isCancellation,
  proxyActivities,
  proxyLocalActivities,
  workflowInfo,
} from '@temporalio/workflow';
import type { Activities } from '../activities/index.js';
import { messageOf } from '../platform/failures.js';
import { searchAttributes, type Stage } from '../platform/temporal/search-attributes.js';
import { show } from './show.js';

/** One attempt in this process, with no trip through the task queue. */
export const once = proxyLocalActivities<Activities>({ startToCloseTimeout: '4s', retry: { maximumAttempts: 1 } });

const untilDone = proxyActivities<Activities>({
  startToCloseTimeout: '12s',
  retry: { initialInterval: '1s', maximumInterval: '1m' },
});

/** For work of many requests, which is on no hot path. */
export const slowly = proxyActivities<Activities>({
  startToCloseTimeout: '1h',
  heartbeatTimeout: '10s',
  retry: { initialInterval: '1s', maximumInterval: '5m' },
});

/**
 * Tries once as a local activity, for speed. After that it goes on as an ordinary activity with back-off,
 * which an operator can see and reset. It throws only when retrying cannot help.
 */
export async function step<Result>(run: (activities: Activities) => Promise<Result>): Promise<Result> {
  try {
    return await run(once);
  } catch (error) {
    if (isCancellation(error) || isFinal(error)) throw error;
    const stage = workflowInfo().typedSearchAttributes.get(searchAttributes.stage) as Stage | undefined;
    show(
      { stage: 'retrying' },
      `Retrying. The pending activity has the latest failure; the first was: ${reasonFor(error)}`,
    );
    const result = await run(untilDone);
    show({ stage });
    return result;
  }
}

export function reasonFor(error: unknown): string {
  return messageOf(causeOf(error));
}

function isFinal(error: unknown): boolean {
  const cause = causeOf(error);
  return cause instanceof ApplicationFailure && cause.nonRetryable === true;
}

function causeOf(error: unknown): unknown {
  return error instanceof ActivityFailure ? error.cause : error;
}
