import pLimit from 'p-limit';
import type { Outcome, Work } from './work.js';
import { asPage, tokenOf } from './page-token.js';
import { asWork, deliveryTypes, latestRun, patienceMs, type WorkSource } from './runs.js';

export interface DeliveryFilter {
  /** None has a quote or a backslash, so none can change the query. */
  subjects?: string[];
  provider?: 'linear' | 'github';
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

/** Workflows of every kind that are stuck or have failed. A failure that is not a delivery's shows for a day. */
export async function findTrouble(source: WorkSource, limit: number): Promise<{ work: Work[]; more: boolean }> {
  const isBrief = oneOf('WorkflowType', [...deliveryTypes, 'forgeWrite', 'reconcile']);
  const pages = await Promise.all(
    [
      `${isRunning} AND (DoorsillStage = 'retrying' OR (${isBrief} AND StartTime < '${ago(patienceMs)}'))`,
      `${hasFailed} AND (${isDelivery} OR (DoorsillStage IS NOT NULL AND CloseTime > '${ago(86_400_000)}'))`,
    ].map((query) => find(source, query, limit)),
  );
  return {
    work: pages.flatMap(({ work }) => work).filter(({ outcome }) => outcome === 'stuck' || outcome === 'failed'),
    more: pages.some(({ nextPage }) => nextPage !== null),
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
    const run = await latestRun(temporal, execution?.workflowId ?? '');
    return run && run.runId === execution?.runId ? [await asWork(source, run)] : [];
  });
  return {
    work: found.flat(),
    nextPage: nextPageToken?.length ? asPage(nextPageToken) : null,
  };
}
