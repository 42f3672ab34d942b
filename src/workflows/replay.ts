import { continueAsNew, executeChild, sleep, startChild, uuid4, workflowInfo } from '@temporalio/workflow';
import type { Recovered } from '../activities/count-recovered.js';
import type { Recoverable } from '../activities/recovery.js';
import type { LostWebhooks } from '../activities/replay.js';
import type { MayRetry } from '../platform/failures.js';
import { quickActivities, slowActivities } from './activities.js';
import { deliver, hasShortHistory, noneRecovered, orderWaitMs, partOfSweep, withRecovered } from './recovered.js';
import { show } from './show.js';

const { endReplay } = quickActivities;
const { findLostWebhooks, prepareReplays } = slowActivities;

/** Each is one request, so this pace stays under a code host's 900 a minute. */
const pauseMsPerWebhook = 100;
/** A mention cannot be told from news until it is read, so a batch waits only this long for all of its news. */
const newsPatienceMs = 20_000;
/** Temporal starts one workflow's children in turn, a second or two each when it is busy, and a mention is one of them. */
const subjectsAtOnce = 4;

/** Asks the code host for the webhooks that it failed to deliver, and has them taken in. */
export async function replayLostWebhooks(sweepId: number): Promise<MayRetry> {
  const found = await findLostWebhooks(sweepId);
  if (!found) return {};
  if (found.count === 0) {
    await endReplay(sweepId, workflowInfo().runId, found, 0, noneRecovered());
    return { retryAfterMs: found.retryAfterMs };
  }
  const look = await executeChild(replay, {
    ...partOfSweep(`replay/${sweepId}`, 'Take in webhooks that were not delivered'),
    args: [sweepId, found, 0, noneRecovered()],
  });
  // One that ended before an upgrade may have returned nothing.
  return { ...look };
}

/** Takes in each from the place `from`, under its own ID, and a subject's in order. */
export async function replay(sweepId: number, lost: LostWebhooks, from: number, before: Recovered): Promise<MayRetry> {
  let [reached, all] = [from, before];
  const look: MayRetry = {};
  while (reached < lost.count) {
    if (!hasShortHistory()) return continueAsNew<typeof replay>(sweepId, lost, reached, all);
    const began = Date.now();
    const { found, count, isCutShort, retryAfterMs } = await prepareReplays(sweepId, lost.list, reached);
    all = withRecovered(all, await deliverBySubject(found));
    reached += count;
    look.retryAfterMs = retryAfterMs;
    if (isCutShort) break;
    const pauseMs = count * pauseMsPerWebhook - (Date.now() - began);
    if (reached < lost.count && pauseMs > 0) await sleep(pauseMs);
  }
  await endReplay(sweepId, workflowInfo().runId, lost, reached, all);
  show({ stage: 'done' });
  return look;
}

/** Returns those that proved to be lost, or were too late to tell. */
async function deliverBySubject(all: Recoverable[]): Promise<Recoverable[]> {
  const newsUntil = Date.now() + newsPatienceMs;
  const lost = new Set(all);
  const late: Recoverable[] = [];

  async function deliverInOrder(ofSubject: Recoverable[]): Promise<void> {
    for (const one of ofSubject) {
      const waitMs = isPrompt(one) ? orderWaitMs : newsUntil - Date.now();
      if (waitMs <= 0) late.push(one);
      else if (!(await deliver(one, waitMs))) lost.delete(one);
    }
  }

  const subjects = [...new Set(all.map(subjectOf))].map((subject) => all.filter((one) => subjectOf(one) === subject));
  const onlyNews = subjects.filter((ofSubject) => !ofSubject.some(isPrompt));
  async function takeNews(): Promise<void> {
    for (let next = onlyNews.shift(); next; next = onlyNews.shift()) await deliverInOrder(next);
  }
  await Promise.all([
    ...subjects.filter((ofSubject) => ofSubject.some(isPrompt)).map(deliverInOrder),
    ...Array.from({ length: subjectsAtOnce }, takeNews),
  ]);

  if (late.length > 0)
    await startChild(lateNews, {
      ...partOfSweep(`late-news/${uuid4()}`, 'Take in lost news that a replay could not wait for'),
      args: [late],
      parentClosePolicy: 'ABANDON',
      cancellationType: 'ABANDON',
    });
  return [...lost];
}

/** Starts their deliveries, while the replay goes on to the next mention. */
export async function lateNews(news: Recoverable[]): Promise<void> {
  await Promise.all(news.map((one) => deliver(one, 0)));
  show({ stage: 'done' });
}

const isPrompt = ({ start }: Recoverable): boolean => start.queue === 'prompts';
const subjectOf = ({ start }: Recoverable): string => start.labels.artifact ?? '';
