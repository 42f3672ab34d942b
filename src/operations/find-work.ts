import pLimit from 'p-limit';
import { asPage, tokenOf } from '../platform/page-token.js';
import type { Provider } from '../providers/provider.js';
import { asWork, deliveryTypes, findRun, type WorkSource } from './runs.js';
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

export const oneOf = (field: string, values: string[]): string =>
  `${field} IN (${values.map((v) => `'${v}'`).join(', ')})`;
export const isDelivery = oneOf('WorkflowType', deliveryTypes);
export const isRunning = `ExecutionStatus = 'Running'`;
export const hasFailed = oneOf('ExecutionStatus', ['Failed', 'Terminated', 'TimedOut', 'Canceled']);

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
  const { work, nextPage } = await findRuns(source, clauses.filter(Boolean).join(' AND '), limit, page);
  return { work: work.filter((one) => !outcome || one.outcome === outcome), nextPage };
}

/** Visibility lags, and lists every run. So each is looked up afresh, and one that has been run again is left out. */
export async function findRuns(source: WorkSource, query: string, pageSize: number, page?: string): Promise<WorkPage> {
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
