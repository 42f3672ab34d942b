import { expect, test } from 'vitest';
import { first, ifNoneMatch, kinds, setUp, widgets } from './github-fixture.js';

test('an old failure survives a re-run in a new suite, but not one in its own', async () => {
  const { github, octokit, pull } = await setUp();
  const conclusions = async (filter: 'latest' | 'all') => {
    const { data } = await octokit.checks.listForRef({ ...widgets, ref: pull.headSha, filter });
    return data.check_runs.map(({ conclusion }) => conclusion);
  };
  github.runChecks(pull, [{ name: 'test', conclusion: 'failure' }]);
  github.runChecks(pull, [{ name: 'test', conclusion: 'timed_out' }]);
  github.runChecks(pull, [{ name: 'test' }], { sameSuite: true });
  expect(await conclusions('latest')).toEqual(['success', 'failure']);
  expect(await conclusions('all')).toEqual(['success', 'timed_out', 'failure']);
});

test('workflow runs tell same-named jobs of different workflows apart', async () => {
  const { github, octokit, pull } = await setUp();
  for (const workflow of ['Linux', 'Linux', 'Windows']) github.runChecks(pull, [{ name: 'test' }], { workflow });
  const { check_runs } = (await octokit.checks.listForRef({ ...widgets, ref: pull.headSha })).data;
  github.runChecks(pull, [{ name: 'test' }], { app: 'other-ci' });
  const { workflow_runs } = (await octokit.actions.listWorkflowRunsForRepo({ ...widgets, head_sha: pull.headSha }))
    .data;
  expect(workflow_runs.map((run) => run.check_suite_id)).toEqual(check_runs.map((run) => run.check_suite?.id));
  expect(new Set(workflow_runs.map((run) => run.workflow_id)).size).toBe(2);
});

test("a suite speaks when its last run ends, and the pull request's ETag stays", async () => {
  const { github, octokit, pull } = await setUp();
  const before = await octokit.pulls.get(first);
  expect(kinds(github.runChecks(pull, [{ name: 'lint' }, { name: 'test', status: 'in_progress' }]))).toEqual([
    'check_run.completed',
  ]);
  const webhooks = github.updateCheck(pull, { name: 'test', conclusion: 'failure' });
  expect(kinds(webhooks)).toEqual(['check_suite.completed', 'check_run.completed']);
  expect(webhooks[0]?.body.check_suite).toMatchObject({ conclusion: 'failure', pull_requests: [{ number: 1 }] });
  await expect(octokit.pulls.get({ ...first, ...ifNoneMatch(before) })).rejects.toMatchObject({ status: 304 });
});

test("a fork's commit leads to no pull request, and a suite can list another repository's", async () => {
  const { github, octokit, repo, pull } = await setUp();
  const forked = github.openPullRequest(repo, { fork: true }).pullRequest;
  const foreign = github.openPullRequest(github.createRepository({ owner: 'other' })).pullRequest;
  const pullsOf = async (commit_sha: string) =>
    (await octokit.repos.listPullRequestsAssociatedWithCommit({ ...widgets, commit_sha })).data;

  expect(await pullsOf(pull.headSha)).toHaveLength(1);
  expect(await pullsOf(forked.headSha)).toEqual([]);
  expect(github.runChecks(forked, [{ name: 'test' }])[0]?.body.check_suite).toMatchObject({ pull_requests: [] });
  const [webhook] = github.runChecks(forked, [{ name: 'test' }], { alsoLists: [foreign] });
  expect(webhook?.body.check_suite).toMatchObject({ pull_requests: [{ id: Number(foreign.id), number: 1 }] });
});

test('the combined status is pending when empty, and pages the newest of each context', async () => {
  const { github, octokit, pull } = await setUp();
  const commit = { ...widgets, ref: pull.headSha };
  expect((await octokit.repos.getCombinedStatusForRef(commit)).data).toMatchObject({ state: 'pending', statuses: [] });
  github.setStatus(pull, { context: 'build', state: 'pending' });
  github.setStatus(pull, { context: 'build', state: 'success' });
  expect(kinds(github.setStatus(pull, { context: 'deploy', state: 'error' }))).toEqual(['status']);

  const { data, headers } = await octokit.repos.getCombinedStatusForRef({ ...commit, per_page: 1 });
  expect(data).toMatchObject({ state: 'failure', total_count: 2, statuses: [{ state: 'success' }] });
  expect(headers.link).toContain('rel="next"');
  const all = await octokit.repos.listCommitStatusesForRef(commit);
  expect(all.data.map(({ state }) => state)).toEqual(['error', 'success', 'pending']);
});

test("a failed job's log is behind a redirect, and only Actions has one", async () => {
  const { github, octokit, pull } = await setUp();
  const failed = { name: 'test', conclusion: 'failure', log: 'one\ntwo' } as const;
  github.runChecks(pull, [{ ...failed, annotations: [{ path: 'a.ts', line: 3, message: 'Broken' }] }]);
  github.runChecks(pull, [failed], { app: 'other-ci' });
  const [other, job] = (await octokit.checks.listForRef({ ...widgets, ref: pull.headSha })).data.check_runs;
  const log = (job_id: number) => octokit.actions.downloadJobLogsForWorkflowRun({ ...widgets, job_id });

  expect((await log(job!.id)).data).toMatch(/^\S+Z one\n\S+Z two\n$/);
  expect(github.requests.at(-2)?.status).toBe(302);
  await expect(log(other!.id)).rejects.toMatchObject({ status: 404 });
  const annotations = await octokit.checks.listAnnotations({ ...widgets, check_run_id: job!.id });
  expect(annotations.data).toMatchObject([{ path: 'a.ts', start_line: 3, message: 'Broken' }]);
});
