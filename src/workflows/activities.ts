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

/** The activities as plain functions, which a workflow can take out by name. */
type Calls = { [Name in keyof Activities]: (...input: Parameters<Activities[Name]>) => ReturnType<Activities[Name]> };

/** One attempt in this process, with no trip through the task queue. */
export const oneAttempt = proxyLocalActivities<Calls>({
  startToCloseTimeout: '4s',
  retry: { maximumAttempts: 1 },
});

const untilDone = proxyActivities<Calls>({
  startToCloseTimeout: '12s',
  retry: { initialInterval: '1s', maximumInterval: '1m' },
});

/** For work of many requests, which is on no hot path. */
export const slowActivities = proxyActivities<Calls>({
  startToCloseTimeout: '1h',
  heartbeatTimeout: '10s',
  retry: { initialInterval: '1s', maximumInterval: '5m' },
});

/**
 * For steps on a hot path. Each call is tried once as a local activity, for speed. After that it goes on as an ordinary
 * activity with back-off, which an operator can see and reset. It throws only when retrying cannot help.
 */
export const quickActivities = new Proxy({} as Calls, {
  get:
    (_target, name: keyof Activities) =>
    (...input: unknown[]) =>
      localFirst((activities) => Reflect.apply(activities[name], undefined, input)),
});

async function localFirst(run: (activities: Calls) => Promise<unknown>): Promise<unknown> {
  try {
    return await run(oneAttempt);
  } catch (error) {
    if (isCancellation(error) || isFinal(error)) throw error;
    const stage = currentStage();
    show(
      { stage: 'retrying' },
      `Retrying. The pending activity has the latest failure; the first was: ${reasonFor(error)}`,
    );
    const result = await run(untilDone);
    // If another step was retrying already, that one knows the stage to go back to.
    show({ stage: stage === 'retrying' ? currentStage() : stage });
    return result;
  }
}

function currentStage(): Stage | undefined {
  return workflowInfo().typedSearchAttributes.get(searchAttributes.stage) as Stage | undefined;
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
