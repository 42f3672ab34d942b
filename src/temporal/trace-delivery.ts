import { z } from 'zod';
import { Refusal } from '../platform/failures.js';
import type { Delivery, Moment, Work } from '../operations/work.js';
import type { SessionDelivery } from '../domain/session/event.js';
import { inOrder, itemMoments, stepMoments, updateMoment } from '../domain/timeline.js';
import { claim } from '../platform/postgres/claim-checks.js';
import type { Queryable } from '../platform/postgres/database.js';
import { traceItems, traceUpdates } from '../store/operations/trace.js';
import { readRun } from '../operations/history.js';
import { asWork, deliveryTypes, latestRun, type WorkSource } from '../operations/runs.js';

const notifying = z.object({ notificationIds: z.array(z.string()) });

/** Follows a delivery from its webhook, through its workflow's history, to the inbox items that it made. */
export async function traceDelivery(source: WorkSource & { db: Queryable }, id: string): Promise<Delivery> {
  const { db, temporal } = source;
  const run = await latestRun(temporal, id);
  if (!run || !deliveryTypes.includes(run.type)) {
    throw new Refusal('not-found', `There is no delivery ${id}. One that was dropped at the door is only counted.`);
  }
  const [work, { input, steps }] = await Promise.all([asWork(source, run), readRun(temporal, run)]);
  const isPrompt = run.type === 'sessionDelivery' || run.type === 'commentDelivery';
  const event = isPrompt ? await claim(db, (input as SessionDelivery).event).catch(unlessPruned) : undefined;
  const items = await traceItems(db, {
    promptKey: event?.prompt.key,
    notificationIds: steps.flatMap(({ result }) => notifying.safeParse(result).data?.notificationIds ?? []),
  });

  // A local activity is recorded when its workflow next pauses, which can be after an agent has its item.
  const postedAt = Math.min(
    ...items.map(({ createdAt }) => Date.parse(createdAt)).filter((at) => at >= +run.startTime),
  );
  const ownMoments = steps
    .map((step) => ({ ...step, at: new Date(Math.min(Date.parse(step.at), postedAt)).toISOString() }))
    .flatMap(stepMoments);
  const timeline = inOrder([
    { at: work.startedAt, state: 'done', what: 'Received', detail: work.summary },
    ...ownMoments,
    ...items.flatMap(itemMoments),
    ...(await traceUpdates(db, items)).map(updateMoment),
    ...ending(work),
  ]);
  return { ...work, topicIds: [...new Set(items.map(({ topicId }) => topicId))], timeline };
}

function ending({ outcome, cause, endedAt }: Work): Moment[] {
  const detail = cause ?? undefined;
  if (outcome === 'failed') return [{ at: endedAt, state: 'failed', what: 'Given up', detail }];
  if (outcome === 'no_effect') return [{ at: endedAt, state: 'done', what: 'Ended with no news for any agent' }];
  if (outcome === 'delivered') return [];
  return [{ at: null, state: 'waiting', what: outcome === 'stuck' ? 'Stuck' : 'Still running', detail }];
}

function unlessPruned(error: unknown): undefined {
  if (!(error instanceof Refusal)) throw error;
}
