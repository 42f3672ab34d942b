import { continueAsNew, executeChild, sleep } from '@temporalio/workflow';
import type { Recoverable } from '../activities/recovery.js';
import type { LostWebhooks } from '../activities/replay.js';
import { quickActivities, slowActivities } from './activities.js';
import { deliver, hasShortHistory, partOfSweep, patienceMs, type Recovered, withRecovered } from './recovered.js';
import { show } from './show.js';

const { endReplay } = quickActivities;
const { findLostWebhooks, prepareReplays } = slowActivities;

/** Each is one request, so this pace stays under a code host's 900 a minute. */
const pauseMsPerWebhook = 100;
/** A mention cannot be told from news until it is read, so a batch waits only this long for all of its news. */
const newsPatienceMs = 20_000;

/** Asks the code host for the webhooks that it failed to deliver, and has them taken in. */
export async function replayLostWebhooks(sweepId: number): Promise<void> {
  const found = await findLostWebhooks(sweepId);
  if (!found) return;
  if (found.count === 0) return endReplay(sweepId, found, 0, 0, []);
  await executeChild(replay, {
    ...partOfSweep(`replay/${sweepId}`, 'Take in webhooks that were not delivered'),
    args: [sweepId, found, 0, { kinds: [], summaries: [] }],
  });
}

/** Takes in each from the place `from`, under its own ID, and a subject's in order. */
export async function replay(sweepId: number, lost: LostWebhooks, from: number, before: Recovered): Promise<void> {
  let [reached, all] = [from, before];
  while (reached < lost.count) {
    if (!hasShortHistory()) return continueAsNew<typeof replay>(sweepId, lost, reached, all);
    const began = Date.now();
    const { found, count, isCutShort } = await prepareReplays(sweepId, lost.list, reached);
    all = withRecovered(all, await deliverBySubject(found));
    reached += count;
    if (isCutShort) break;
    const pauseMs = count * pauseMsPerWebhook - (Date.now() - began);
    if (reached < lost.count && pauseMs > 0) await sleep(pauseMs);
  }
  await endReplay(sweepId, lost, reached, all.kinds.length, all.summaries);
  show({ stage: 'done' });
}

/** Returns those that proved to be lost. */
async function deliverBySubject(all: Recoverable[]): Promise<Recoverable[]> {
  const newsUntil = Date.now() + newsPatienceMs;
  const outcomes = new Map<Recoverable, Promise<boolean>>();
  const subjectOf = ({ start }: Recoverable): string => start.labels.artifact ?? '';

  async function deliverInOrder(subject: string): Promise<void> {
    for (const one of all.filter((other) => subjectOf(other) === subject)) {
      const waitMs = one.start.queue === 'prompts' ? patienceMs : newsUntil - Date.now();
      outcomes.set(one, deliver(one, waitMs));
      if (waitMs > 0) await outcomes.get(one);
    }
  }
  await Promise.all([...new Set(all.map(subjectOf))].map(deliverInOrder));
  const wasLost = await Promise.all(all.map(async (one) => outcomes.get(one)));
  return all.filter((_, place) => wasLost[place]);
}
