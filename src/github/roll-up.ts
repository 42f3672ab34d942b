import type { Check, Checks } from '../providers/artifact.js';
import type { CheckRun, CommitStatus } from '../providers/github/shapes.js';

const passing = ['success', 'neutral', 'skipped'];
const failing = ['failure', 'timed_out', 'action_required', 'startup_failure', 'error'];

/** By check suite: the Actions workflow and trigger that it ran for. */
export type Workflows = Map<string, string>;

/** One verdict from the newest run of each job and the newest status of each context. */
export function rollUp(headSha: string, runs: CheckRun[], statuses: CommitStatus[], workflows: Workflows): Checks {
  const jobOf = (run: CheckRun): string => `${nameOf(run)} ${workflows.get(run.check_suite?.id ?? '') ?? ''}`;
  const checks = [
    ...newest(runs, jobOf).map(({ id, name, status, conclusion, html_url, details_url }) =>
      check({
        id,
        name,
        url: html_url ?? details_url ?? null,
        detail: status === 'completed' ? (conclusion ?? 'unknown') : status,
      }),
    ),
    ...newest(statuses, ({ context }) => context.toLowerCase()).map(({ id, context, state, target_url }) =>
      check({ id: `status/${id}`, name: context, url: target_url ?? null, detail: state }),
    ),
  ].sort((a, b) => a.name.localeCompare(b.name, 'en') || a.id.localeCompare(b.id, 'en'));

  const worst = (['failure', 'pending', 'success'] as const).find((state) => checks.some((one) => one.state === state));
  return { headSha, state: worst ?? 'none', checks };
}

/** Such a job is either a re-run, or another workflow's job of the same name. */
export function hasJobInTwoSuites(runs: CheckRun[]): boolean {
  return new Set(runs.map(nameOf)).size < new Set(runs.map((run) => `${nameOf(run)} ${run.check_suite?.id}`)).size;
}

function nameOf({ app, name }: CheckRun): string {
  return JSON.stringify([app?.id, name]);
}

/** What was cancelled, or has a word that we do not know, neither passes nor fails. */
function check(fields: Omit<Check, 'state'>): Check {
  const state = passing.includes(fields.detail) ? 'success' : failing.includes(fields.detail) ? 'failure' : 'pending';
  return { ...fields, state };
}

function newest<Entry extends { id: string }>(entries: Entry[], keyOf: (entry: Entry) => string): Entry[] {
  const oldestFirst = entries.toSorted((a, b) => a.id.localeCompare(b.id, 'en', { numeric: true }));
  return [...new Map(oldestFirst.map((entry) => [keyOf(entry), entry])).values()];
}
