import { z } from 'zod';
import { ifRefused } from '../../platform/failures.js';
import type { Checks } from '../artifact.js';
import type { ConditionalReads } from './conditional.js';
import type { RequiredCheck } from './required-checks.js';
import { rollUp } from './roll-up.js';
import * as shapes from './shapes.js';

const checkRuns = z.object({ check_runs: z.array(shapes.checkRun) }).transform((page) => page.check_runs);
const statuses = z.object({ statuses: z.array(shapes.commitStatus) }).transform((page) => page.statuses);
const workflowRuns = z.object({ workflow_runs: z.array(shapes.workflowRun) }).transform((page) => page.workflow_runs);

export async function readChecks(
  reads: ConditionalReads,
  sha: string,
  required: RequiredCheck[] = [],
): Promise<{ checks: Checks; unfinishedSuiteIds: string[] }> {
  // First, so that the jobs of a workflow that has ended are all there. Without Actions read, the jobs alone decide.
  const workflows = await reads.all(`/actions/runs?head_sha=${sha}`, workflowRuns).catch(ifRefused([]));
  const runs = await reads.all(`/commits/${sha}/check-runs?filter=latest`, checkRuns);
  const reported = await reads.all(`/commits/${sha}/status`, statuses);
  const suites = [
    ...workflows,
    ...runs.map(({ status, check_suite }) => ({ status, check_suite_id: check_suite?.id })),
    ...runs.map(({ status, id }) => ({ status, check_suite_id: `run/${id}` })),
  ];
  return {
    checks: rollUp(sha, runs, reported, workflows, required),
    unfinishedSuiteIds: suites.flatMap(({ status = 'completed', check_suite_id }) =>
      status === 'completed' ? [] : (check_suite_id ?? []),
    ),
  };
}
