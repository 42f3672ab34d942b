import { isFromFork } from './artifacts.js';
import type { CheckRun, CheckSuite, Commit, CommitStatus, Conclusion, PullRequest } from './records.js';

const WORST_FIRST: Conclusion[] = [
  'action_required',
  'startup_failure',
  'cancelled',
  'timed_out',
  'failure',
  'stale',
  'success',
  'neutral',
  'skipped',
];

/** A re-run replaces a run only within its own suite. */
export function latestRuns(suite: CheckSuite): CheckRun[] {
  return [...new Map(suite.runs.map((run) => [run.name, run])).values()];
}

/** A context's name is matched without regard to case. */
export function latestStatuses(commit: Commit): CommitStatus[] {
  return [...new Map(commit.statuses.map((status) => [status.context.toLowerCase(), status])).values()];
}

/** A suite that its App never fills stays queued for ever. */
export function suiteOutcome(suite: CheckSuite): Pick<CheckRun, 'status' | 'conclusion'> {
  const runs = latestRuns(suite);
  if (runs.length === 0 && suite.conclusion) return { status: 'completed', conclusion: suite.conclusion };
  if (runs.every(({ status }) => status === 'queued')) return { status: 'queued', conclusion: null };
  if (runs.some(({ status }) => status !== 'completed')) return { status: 'in_progress', conclusion: null };
  const conclusion = WORST_FIRST.find((candidate) => runs.some((run) => run.conclusion === candidate));
  return { status: 'completed', conclusion: conclusion ?? null };
}

export function combinedState(statuses: CommitStatus[]): 'failure' | 'pending' | 'success' {
  if (statuses.some(({ state }) => state === 'failure' || state === 'error')) return 'failure';
  return statuses.length === 0 || statuses.some(({ state }) => state === 'pending') ? 'pending' : 'success';
}

/** GitHub ties no commit to a pull request from a fork. */
export function linkedPullRequests(commit: Commit): PullRequest[] {
  return [...commit.pulls].filter((pullRequest) => !isFromFork(pullRequest));
}
