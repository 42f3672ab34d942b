import { z } from 'zod';
import { asPage, noSuchPage, tokenOf } from '../platform/page-token.js';
import type { Queryable } from '../platform/postgres/database.js';
import { listRefusedOrigins, type RefusedOrigin } from '../status/refused-updates.js';
import { originSummary, originWorkflow } from '../status/wake-origin.js';
import { findRuns, hasFailed, isDelivery, isRunning, oneOf, type WorkPage } from './find-work.js';
import { deliveryTypes, patienceMs, workflowUrl, type WorkSource } from './runs.js';
import type { Work } from './work.js';

const ago = (ms: number): string => new Date(Date.now() - ms).toISOString();
const isBrief = oneOf('WorkflowType', [...deliveryTypes, 'forgeWrite', 'reconcile', 'recovery', 'replay', 'lateNews']);
const isNoRefusal = `(WorkflowType != '${originWorkflow.type}' OR DoorsillStage != 'failed')`;

/** Where the stuck, the failed and the refused each go on. An empty text is a list that has ended. */
const places = z.tuple([z.string(), z.string(), z.string()]);

/**
 * Workflows of every kind that are stuck or have failed, and origins whose updates were refused. A page has up to
 * `limit` of each of the three, so that none hides another. A failed workflow that is not a delivery's shows for a day.
 */
export async function findTrouble(
  source: WorkSource & { db: Queryable },
  { limit, page }: { limit: number; page?: string },
): Promise<WorkPage> {
  const isStuck = `${isRunning} AND (DoorsillStage = 'retrying' OR (${isBrief} AND StartTime < '${ago(patienceMs)}'))`;
  const isFailure = `${hasFailed} AND (${isDelivery} OR (DoorsillStage IS NOT NULL AND ${isNoRefusal} AND CloseTime > '${ago(86_400_000)}'))`;
  const [stuckAt, failedAt, refusedAt] = page === undefined ? [] : placesIn(page);
  const [stuck, failed, refused] = await Promise.all([
    stuckAt === '' ? undefined : findRuns(source, isStuck, limit, stuckAt),
    failedAt === '' ? undefined : findRuns(source, isFailure, limit, failedAt),
    refusedAt === '' ? undefined : listRefusedOrigins(source.db, { limit, page: refusedAt }),
  ]);
  const refusals = refused?.items.map((origin) => refusalAsWork(source, origin)) ?? [];
  const runs = [...(stuck?.work ?? []), ...(failed?.work ?? [])].filter(
    ({ id, outcome }) => (outcome === 'stuck' || outcome === 'failed') && !refusals.some((one) => one.id === id),
  );
  const next = [stuck, failed, refused].map((list) => list?.nextPage ?? '');
  return { work: [...runs, ...refusals], nextPage: next.some(Boolean) ? asPage(Buffer.from(next.join(' '))) : null };
}

function placesIn(page: string): string[] {
  const { data } = places.safeParse(tokenOf(page).toString().split(' '));
  if (!data) throw noSuchPage();
  return data;
}

function refusalAsWork(source: WorkSource, origin: RefusedOrigin): Work {
  const id = originWorkflow.idPrefix + origin.id;
  return {
    id,
    workflowType: originWorkflow.type,
    summary: originSummary(origin),
    provider: origin.provider,
    subject: origin.name,
    agent: origin.agent,
    outcome: 'failed',
    cause: origin.refusal,
    retryable: true,
    startedAt: origin.since.toISOString(),
    endedAt: origin.refusedAt.toISOString(),
    temporalUrl: workflowUrl(source, id),
  };
}
