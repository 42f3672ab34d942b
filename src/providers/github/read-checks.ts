import { z } from 'zod';
import type { Checks } from '../artifact.js';
import type { ConditionalReads } from './conditional.js';
import { ifRefused } from './errors.js';
import { hasJobInTwoSuites, rollUp, type Workflows } from '../../github/roll-up.js';
import * as shapes from './shapes.js';

const checkRuns = z.object({ check_runs: z.array(shapes.checkRun) }).transform((page) => page.check_runs);
const statuses = z.object({ statuses: z.array(shapes.commitStatus) }).transform((page) => page.statuses);
const workflowRuns = z.object({ workflow_runs: z.array(shapes.workflowRun) }).transform((page) => page.workflow_runs);

export async function readChecks(
  reads: ConditionalReads,
  sha: string,
): Promise<{ checks: Checks; unfinishedSuiteIds: string[] }> {
  const runs = await reads.all(`/commits/${sha}/check-runs?filter=latest`, checkRuns);
  const reported = await reads.all(`/commits/${sha}/status`, statuses);
  const workflows = hasJobInTwoSuites(runs) ? await readWorkflows(reads, sha) : new Map();
  return {
    checks: rollUp(sha, runs, reported, workflows),
    unfinishedSuiteIds: runs.flatMap(({ status, check_suite }) =>
      status === 'completed' ? [] : (check_suite?.id ?? []),
    ),
  };
}

/** An App with no access to Actions cannot tell same-named jobs apart, and the newest then stands for all. */
async function readWorkflows(reads: ConditionalReads, sha: string): Promise<Workflows> {
  const runs = await reads.all(`/actions/runs?head_sha=${sha}`, workflowRuns).catch(ifRefused([]));
  return new Map(
    runs.flatMap((run) => (run.check_suite_id ? [[run.check_suite_id, `${run.workflow_id} ${run.event}`]] : [])),
  );
}
