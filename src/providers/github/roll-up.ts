import { type Check, type Checks, hasNoResult } from '../artifact.js';
import type { RequiredCheck } from './required-checks.js';
import type { CheckRun, CommitStatus, WorkflowRun } from './shapes.js';

const passing = ['success', 'neutral', 'skipped'];
const failing = ['failure', 'timed_out', 'action_required', 'startup_failure', 'error'];

/** One verdict from the newest run of each job and the newest status of each context. */
export function rollUp(
  headSha: string,
  runs: CheckRun[],
  statuses: CommitStatus[],
  workflows: WorkflowRun[],
  required: RequiredCheck[] = [],
): Checks {
  const reported = [
    ...currentRuns(runs, workflows).map((run) =>
      check({ id: run.id, name: run.name, url: run.html_url ?? run.details_url ?? null, detail: detailOf(run) }),
    ),
    ...newest(statuses, ({ context }) => context.toLowerCase()).map(({ id, context, state, target_url }) =>
      check({ id: `status/${id}`, name: context, url: target_url ?? null, detail: state }),
    ),
    ...newest(workflows, triggerOf).flatMap((workflow) => unseenInJobs(workflow, runs)),
  ];
  const checks = withRequired(reported, required, runs).sort(
    (a, b) => a.name.localeCompare(b.name, 'en') || a.id.localeCompare(b.id, 'en'),
  );

  // A job that was skipped holds nothing back, but a pass takes at least one that succeeded.
  const counted = checks.filter((one) => !hasNoResult(one));
  const worst = (['failure', 'pending', 'success'] as const).find((state) =>
    counted.some((one) => one.state === state),
  );
  return { headSha, state: worst ?? 'none', checks };
}

/** Marks those that the base asks for, and adds any of those that has not reported. */
function withRequired(checks: Check[], required: RequiredCheck[], runs: CheckRun[]): Check[] {
  const meets = ({ name, appId }: RequiredCheck, one: Check): boolean => {
    const run = runs.find(({ id }) => id === one.id);
    // A commit status does not say which App set it.
    return run
      ? one.name === name && (appId ?? run.app?.id) === run.app?.id
      : !isWorkflow(one) && one.name.toLowerCase() === name.toLowerCase();
  };
  const missing = new Set(
    required.filter((wanted) => !checks.some((one) => meets(wanted, one))).map(({ name }) => name),
  );
  return [
    ...checks.map((one): Check => (required.some((wanted) => meets(wanted, one)) ? { ...one, required: true } : one)),
    ...[...missing].map((name, index) =>
      check({ id: `expected/${index + 1}`, name, url: null, detail: 'expected', required: true }),
    ),
  ];
}

/** Whether it stands for a whole workflow run, which GraphQL's roll-up does not show. */
export function isWorkflow({ id }: Check): boolean {
  return id.startsWith('workflow/');
}

/** A suite that skipped every job, as when a label triggers its workflow again, replaces no earlier result. */
function currentRuns(runs: CheckRun[], workflows: WorkflowRun[]): CheckRun[] {
  const triggers = new Map(workflows.map((workflow) => [workflow.check_suite_id, triggerOf(workflow)]));
  const jobOf = ({ app, name, check_suite }: CheckRun): string =>
    JSON.stringify([app?.id, name, check_suite && triggers.get(check_suite.id)]);
  const activeSuites = new Set(runs.filter((run) => detailOf(run) !== 'skipped').map((run) => run.check_suite?.id));
  const active = runs.filter((run) => activeSuites.has(run.check_suite?.id));
  const known = new Set(active.map(jobOf));
  return newest([...active, ...runs.filter((run) => !known.has(jobOf(run)))], jobOf);
}

/** A job has no check run until it is queued, so only the workflow's run shows that more are to come, or none began. */
function unseenInJobs(workflow: WorkflowRun, runs: CheckRun[]): Check[] {
  const { id, name, status, conclusion, html_url = null, check_suite_id } = workflow;
  if (!status) return [];
  const jobs = runs.filter((run) => run.check_suite?.id === check_suite_id);
  const isShown = status === 'completed' ? jobs.length > 0 : jobs.some((job) => job.status !== 'completed');
  const own = check({
    id: `workflow/${id}`,
    name: name ?? 'A workflow',
    url: html_url,
    detail: detailOf({ status, conclusion }),
  });
  if (isShown || own.state === 'success') return [];
  // Here that word means that a person has yet to approve the run.
  return [own.detail === 'action_required' ? { ...own, state: 'pending' } : own];
}

function triggerOf({ workflow_id, event }: WorkflowRun): string {
  return `${workflow_id} ${event}`;
}

function detailOf({ status, conclusion }: Pick<CheckRun, 'status' | 'conclusion'>): string {
  return status === 'completed' ? (conclusion ?? 'unknown') : status;
}

/** What was cancelled, or has a word that we do not know, neither passes nor fails. */
function check(fields: Omit<Check, 'state'>): Check {
  const state = passing.includes(fields.detail) ? 'success' : failing.includes(fields.detail) ? 'failure' : 'pending';
  return { ...fields, state };
}

function newest<Entry extends { id?: string }>(entries: Entry[], keyOf: (entry: Entry) => string): Entry[] {
  const oldestFirst = entries.toSorted((a, b) => (a.id ?? '').localeCompare(b.id ?? '', 'en', { numeric: true }));
  return [...new Map(oldestFirst.map((entry) => [keyOf(entry), entry])).values()];
}
