import { expect, test } from 'vitest';
import { asInstallation, first, kinds, setUp, widgets } from './github-fixture.js';

const fix = { ...widgets, title: 'Fix', head: 'fix', base: 'main' };
const ROLLUP = `query ($ids: [ID!]!) { nodes(ids: $ids) {
  id ... on PullRequest { statusCheckRollup { contexts(last: 9) { nodes { __typename } } } }
} }`;

test('opening a pull request takes Contents read on a private repository, and not on a public one', async () => {
  const { github, octokit, repo } = await setUp();
  github.setAppPermissions({ contents: undefined });
  for (const each of [repo, github.createRepository({ name: 'open', private: false })]) github.pushBranch(each, 'fix');
  await expect(octokit.pulls.create(fix)).rejects.toThrow('not all refs are readable');
  expect(await octokit.pulls.create({ ...fix, repo: 'open' })).toMatchObject({ status: 201 });
});

test('a new permission counts once the owner has accepted it, and only for a new token', async () => {
  const { github, repo } = await setUp();
  github.pushBranch(repo, 'fix');
  github.setAppPermissions({ contents: undefined });
  github.setAppPermissions({ contents: 'read' }, { accepted: false });
  const early = await asInstallation(github, github.credentials);
  await expect(early.pulls.create(fix)).rejects.toMatchObject({ status: 422 });
  github.acceptPermissions(repo);
  await expect(early.pulls.create(fix)).rejects.toMatchObject({ status: 422 });
  expect(await (await asInstallation(github, github.credentials)).pulls.create(fix)).toMatchObject({ status: 201 });
});

test('a comment takes the permission of what it is on, and a refusal names what the route accepts', async () => {
  const { github, octokit, repo } = await setUp();
  const { number } = github.openIssue(repo).issue;
  github.setAppPermissions({ pull_requests: 'read' });
  await octokit.issues.createComment({ ...widgets, issue_number: number, body: 'Yes' });
  await expect(octokit.issues.createComment({ ...first, body: 'No' })).rejects.toMatchObject({
    status: 403,
    response: { headers: { 'x-accepted-github-permissions': 'issues=write; pull_requests=write' } },
  });
});

test.each([
  ['issues', '0'],
  ['pull_requests', '1'],
  ['contents', '1.statusCheckRollup'],
  ['checks', '1.statusCheckRollup.contexts.nodes.0'],
  ['statuses', '1.statusCheckRollup.contexts.nodes.1'],
])('without %s, GraphQL forbids nodes.%s and nothing else', async (name, path) => {
  const { github, octokit, repo, pull } = await setUp();
  github.runChecks(pull, [{ name: 'test' }]);
  github.setStatus(pull, { context: 'cd', state: 'success' });
  const ids = [github.openIssue(repo).issue.nodeId, pull.nodeId];
  github.setAppPermissions({ [name]: undefined });
  const { errors } = await octokit.graphql<never>(ROLLUP, { ids }).catch((error) => error);
  expect(errors.map((error: { type: string; path: string[] }) => [error.type, error.path.join('.')])).toEqual([
    ['FORBIDDEN', `nodes.${path}`],
  ]);
});

test('an event is sent only to an installation that has accepted it, and may read its subject', async () => {
  const { github, repo, pull } = await setUp();
  const sent = () => kinds([...github.comment(pull, 'Hello'), ...github.runChecks(pull, [{ name: 'test' }])]);
  github.setAppEvents(['check_suite']);
  github.setAppEvents(['check_suite', 'issue_comment'], { accepted: false });
  expect(sent()).toEqual(['check_suite.completed']);
  github.acceptPermissions(repo);
  github.setAppPermissions({ checks: undefined });
  expect(sent()).toEqual(['issue_comment.created']);
});

test('an App from a manifest has only what that asks for, and no event without its permission', async () => {
  const { github, octokit } = await setUp();
  const register = async (fields: object) => {
    const manifest = JSON.stringify({ url: github.webUrl, redirect_url: github.webUrl, ...fields });
    const form = { method: 'POST', body: new URLSearchParams({ manifest }), redirect: 'manual' } as const;
    return (await fetch(`${github.webUrl}/settings/apps/new`, form)).status;
  };
  expect(await register({ default_events: ['issues'] })).toBe(422);
  expect(await register({ default_events: ['issues'], default_permissions: { issues: 'read' } })).toBe(302);
  await octokit.issues.listForRepo(widgets);
  await expect(octokit.pulls.get(first)).rejects.toMatchObject({ status: 403 });
});
