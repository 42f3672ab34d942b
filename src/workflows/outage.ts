import { condition, continueAsNew, defineSignal, setHandler, workflowInfo } from '@temporalio/workflow';
import { gotThroughSignalName, stalledSignalName } from '../platform/temporal/signals.js';
import type { Provider } from '../providers/provider.js';
import { oneAttempt, slowActivities } from './activities.js';
import { show } from './show.js';

const { isAnswering } = oneAttempt;
const { endBackOffs } = slowActivities;

const pingMs = { least: 2000, most: 30_000 };
/** A call that was under way when the provider came back can still fail, up to this much later. */
const stragglersMs = 30_000;
/** Twice the longest back-off. A workflow that has not stalled again by then has ended or got through. */
const forgetMs = 10 * 60_000;
/** More would not fit in the next run's input. The rest go on by their own back-off. */
const mostStalled = 10_000;

/**
 * Wakes all the workflows that back off from a provider, once one of them gets through or a ping that failed succeeds.
 * A ping that has never failed wakes nobody: the trouble is then the call's own, and its back-off stands.
 */
export async function outage(provider: Provider, known: [string, number][] = [], awaySince?: number): Promise<void> {
  const stalledAt = new Map(known);
  let [hasOneGotThrough, lastAwayAt] = [false, awaySince ? Date.now() : -Infinity];
  setHandler(defineSignal<[string]>(stalledSignalName), (id) => {
    if (stalledAt.has(id) || stalledAt.size < mostStalled) stalledAt.set(id, Date.now());
  });
  setHandler(defineSignal<[string]>(gotThroughSignalName), (id) => {
    if (stalledAt.delete(id)) hasOneGotThrough = true;
  });

  while (await condition(() => stalledAt.size > 0, stragglersMs)) {
    if (workflowInfo().historyLength > 2000 && !hasOneGotThrough)
      return continueAsNew<typeof outage>(provider, [...stalledAt], awaySince);
    const isAway = !hasOneGotThrough && !(await isAnswering(provider).catch(() => false));
    if (isAway || hasOneGotThrough || awaySince !== undefined) lastAwayAt = Date.now();
    awaySince = isAway ? (awaySince ?? Date.now()) : undefined;
    const wasAway = Date.now() - lastAwayAt < stragglersMs;
    if (wasAway && (!isAway || hasOneGotThrough)) {
      const ids = [...stalledAt.keys()];
      stalledAt.clear();
      hasOneGotThrough = false;
      while (ids.length > 0) for (const id of await endBackOffs(ids.splice(0, 500))) stalledAt.set(id, Date.now());
    }
    // Pings thin out as an outage goes on, and add at most a hundredth to it.
    const pauseMs = wasAway ? Math.max((Date.now() - (awaySince ?? Date.now())) / 100, pingMs.least) : pingMs.most;
    await condition(() => hasOneGotThrough, Math.min(pauseMs, pingMs.most));
    for (const [id, at] of stalledAt) if (Date.now() - at > forgetMs) stalledAt.delete(id);
    hasOneGotThrough &&= stalledAt.size > 0;
  }
  show({ stage: 'done' });
}
