import type { WorkflowExecutionDescription } from '@temporalio/client';
import { Refusal } from '../platform/failures.js';
import { claim } from '../platform/postgres/claim-checks.js';
import type { Queryable } from '../platform/postgres/database.js';
import type { OriginDelivery } from '../providers/origin-event.js';
import { providerIds, trackerProvider } from '../providers/provider.js';
import { listSteps } from './delivery-steps.js';
import { readInput } from './history.js';
import { asWork, deliveryTypes, findRun, type WorkSource } from './runs.js';
import { inOrder, itemMoments, type Step, stepMoments, type TracedItem, updateMoments } from './timeline.js';
import { messagesOfPrompt, notificationsDuring, traceItems, traceUpdates } from './trace.js';
import type { Delivery, Moment, Work } from './work.js';

/** Follows a delivery from its webhook, through its workflow's steps, to the inbox items that it made. */
export async function traceDelivery(source: WorkSource & { db: Queryable }, id: string): Promise<Delivery> {
  const { db, temporal } = source;
  const run = await findRun(temporal, id);
  if (!run || !deliveryTypes.includes(run.type)) {
    throw new Refusal('not-found', `There is no delivery ${id}. One that was dropped at the endpoint is only counted.`);
  }
  const [work, steps] = await Promise.all([asWork(source, run), listSteps(db, id)]);
  const items = await itemsMadeBy(source, run, work, steps);

  const earlierRunIds = [...new Set(steps.map(({ runId }) => runId))].filter((runId) => runId !== run.runId);
  const earlier = await Promise.all(earlierRunIds.map((runId) => findRun(temporal, id, runId)));
  const runs = [...(await Promise.all(earlier.flatMap((one) => (one ? [asWork(source, one)] : [])))), work];
  const timeline = inOrder([
    ...runs.map(beginning),
    ...stepMoments(steps, providerIds.find((one) => one === work.provider) ?? trackerProvider),
    ...items.flatMap(itemMoments),
    ...(await traceUpdates(db, items)).flatMap(updateMoments),
    ...runs.flatMap(ending),
  ]);
  return { ...work, topicIds: [...new Set(items.map(({ topicId }) => topicId))], timeline };
}

/** Its steps say which. For a delivery that an earlier release ran, its prompt or its times do. */
async function itemsMadeBy(
  { db, temporal }: WorkSource & { db: Queryable },
  run: WorkflowExecutionDescription,
  work: Work,
  steps: Step[],
): Promise<TracedItem[]> {
  const messageIds = steps.flatMap(({ messageId }) => messageId ?? []);
  const notificationIds = steps.flatMap((step) => step.notificationIds);
  if (messageIds.length + notificationIds.length > 0 || work.outcome !== 'delivered')
    return traceItems(db, messageIds, notificationIds);
  if (run.type === 'forgeDelivery') return traceItems(db, [], await notificationsDuring(db, work));
  if (run.type !== 'sessionDelivery' && run.type !== 'commentDelivery') return [];
  const event = await claim(db, ((await readInput(temporal, run)) as OriginDelivery).event).catch(unlessPruned);
  return event ? traceItems(db, await messagesOfPrompt(db, event.prompt.key), []) : [];
}

function beginning({ startedAt: at, summary }: Work, index: number): Moment {
  return index === 0
    ? { at, state: 'done', what: 'Received', detail: summary }
    : { at, state: 'done', what: 'Run again' };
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
