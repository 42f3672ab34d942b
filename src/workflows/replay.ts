import { continueAsNew, executeChild, sleep } from '@temporalio/workflow';
import type { Recoverable } from '../activities/recovery.js';
import type { LostWebhooks } from '../activities/replay.js';
import { quickActivities, slowActivities } from './activities.js';
import { deliver, hasShortHistory, partOfSweep, type Recovered, withRecovered } from './recovered.js';
import { show } from './show.js';

const { endReplay } = quickActivities;
const { findLostWebhooks, prepareReplay } = slowActivities;

/** Each is one request, so this pace stays under a code host's 900 a minute. */
const [webhooksAtOnce, pauseMsPerWebhook] = [10, 100];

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
    const places = Array.from({ length: Math.min(webhooksAtOnce, lost.count - reached) }, (_, at) => reached + at);
    const read = await Promise.all(places.map((place) => prepareReplay(sweepId, lost.list, place)));
    const given = read.includes('later') ? read.slice(0, read.indexOf('later')) : read;
    all = withRecovered(all, await deliverBySubject(given.filter((one) => one !== null && one !== 'later')));
    reached += given.length;
    if (given.length < read.length) break;
    const pauseMs = webhooksAtOnce * pauseMsPerWebhook - (Date.now() - began);
    if (reached < lost.count && pauseMs > 0) await sleep(pauseMs);
  }
  await endReplay(sweepId, lost, reached, all.kinds.length, all.summaries);
  show({ stage: 'done' });
}

/** Returns those that proved to be lost. */
async function deliverBySubject(all: Recoverable[]): Promise<Recoverable[]> {
  const lost = new Set<Recoverable>();
  const subjectOf = ({ start }: Recoverable): string => start.labels.artifact ?? '';
  await Promise.all(
    [...new Set(all.map(subjectOf))].map(async (subject) => {
      for (const one of all) if (subjectOf(one) === subject && (await deliver(one))) lost.add(one);
    }),
  );
  return all.filter((one) => lost.has(one));
}
