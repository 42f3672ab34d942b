import pLimit from 'p-limit';
import { asPage, tokenOf } from '../platform/page-token.js';
import type { Queryable } from '../platform/postgres/database.js';
import type { Provider } from '../providers/provider.js';
import { listRefusedOrigins, type RefusedOrigin } from '../status/refused-updates.js';
import { originSummary, originWorkflow } from '../status/wake-origin.js';
import { asWork, deliveryTypes, findRun, patienceMs, workflowUrl, type WorkSource } from './runs.js';
import type { Outcome, Work } from './work.js';

export interface DeliveryFilter {
  /** None has a quote or a backslash, so none can change the query. */
  subjects?: string[];
  provider?: Provider;
  outcome?: Outcome;
  limit: number;
  page?: string;
}

export interface WorkPage {
  work: Work[];
  nextPage: string | null;
}

const oneOf = (field: string, values: string[]): string => `${field} IN (${values.map((v) => `'${v}'`).join(', ')})`;
const ago = (ms: number): string => new Date(Date.now() - ms).toISOString();
const isDelivery = oneOf('WorkflowType', deliveryTypes);
const isRunning = `ExecutionStatus = 'Running'`;
const hasFailed = oneOf('ExecutionStatus', ['Failed', 'Terminated', 'TimedOut', 'Canceled']);

const outcomeQueries: Record<Outcome, string> = {
  running: isRunning,
  stuck: isRunning,
  delivered: `ExecutionStatus = 'Completed' AND DoorsillStage = 'delivered'`,
  no_effect: `ExecutionStatus = 'Completed' AND DoorsillStage != 'delivered'`,
  failed: hasFailed,
};

/** Those still running, then the newest first. A page can be short and still have another after it. */
export async function findDeliveries(source: WorkSource, filter: DeliveryFilter): Promise<WorkPage> {
  const { subjects, provider, outcome, limit, page } = filter;
  const clauses = [
    isDelivery,
    subjects && oneOf('DoorsillArtifact', subjects),
    provider && oneOf('DoorsillProvider', [provider]),
    outcome && outcomeQueries[outcome],
  ];
  const { work, nextPage } = await find(source, clauses.filter(Boolean).join(' AND '), limit, page);
  return { work: work.filter((one) => !outcome || one.outcome === outcome), nextPage };
}

/**
 * Workflows of every kind that are stuck or have failed, and origins whose updates were refused. A failed workflow
 * that is not a delivery's shows for a day.
 */
export async function findTrouble(
  source: WorkSource & { db: Queryable },
  limit: number,
): Promise<{ work: Work[]; more: boolean }> {
  const isBrief = oneOf('WorkflowType', [
    ...deliveryTypes,
    'forgeWrite',
    'reconcile',
    'recovery',
    'replay',
    'lateNews',
  ]);
  const isNoRefusal = `(WorkflowType != '${originWorkflow.type}' OR DoorsillStage != 'failed')`;
  const [refused, ...pages] = await Promise.all([
    listRefusedOrigins(source.db, limit + 1),
    ...[
      `${isRunning} AND (DoorsillStage = 'retrying' OR (${isBrief} AND StartTime < '${ago(patienceMs)}'))`,
      `${hasFailed} AND (${isDelivery} OR (DoorsillStage IS NOT NULL AND ${isNoRefusal} AND CloseTime > '${ago(86_400_000)}'))`,
    ].map((query) => find(source, query, limit)),
  ]);
  const runs = pages.flatMap(({ work }) => work).filter(({ outcome }) => outcome === 'stuck' || outcome === 'failed');
  const refusals = refused.slice(0, limit).map((origin) => refusalAsWork(source, origin));
  return {
    work: [...runs.filter((run) => !refusals.some(({ id }) => id === run.id)), ...refusals],
    more: refused.length > limit || pages.some(({ nextPage }) => nextPage !== null),
  };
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

/** Visibility lags, and lists every run. So each is looked up afresh, and one that has been run again is left out. */
async function find(source: WorkSource, query: string, pageSize: number, page?: string): Promise<WorkPage> {
  const { temporal } = source;
  const { executions, nextPageToken } = await temporal.workflowService.listWorkflowExecutions({
    namespace: temporal.options.namespace,
    query,
    pageSize,
    nextPageToken: page ? tokenOf(page) : undefined,
  });
  const found = await pLimit(8).map(executions, async ({ execution }) => {
    const run = await findRun(temporal, execution?.workflowId ?? '');
    return run && run.runId === execution?.runId ? [await asWork(source, run)] : [];
  });
  return {
    work: found.flat(),
    nextPage: nextPageToken?.length ? asPage(nextPageToken) : null,
  };
}
