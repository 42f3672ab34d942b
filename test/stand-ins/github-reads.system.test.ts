import { expect, test } from 'vitest';
import { asInstallation, first, ifNoneMatch, inline, setUp, widgets } from './github-fixture.js';

const numbers = ({ data }: { data: { number: number }[] }) => data.map(({ number }) => number);
const bodies = ({ data }: { data: { body?: string }[] }) => data.map(({ body }) => body);

test('the list of issues has pull requests in it, and only open ones unless asked', async () => {
  const { github, octokit, repo, pull } = await setUp();
  github.closeArtifact(github.openIssue(repo).issue);
  github.openIssue(repo);
  github.label(pull, 'bug');
  const list = async (query = {}) => numbers(await octokit.issues.listForRepo({ ...widgets, ...query }));

  expect(await list()).toEqual([3, 1]);
  expect(await list({ state: 'all', sort: 'updated', direction: 'asc' })).toEqual([2, 3, 1]);
  expect(await list({ state: 'all', since: github.clock.now() })).toEqual([1]);
  await expect(octokit.pulls.get({ ...widgets, pull_number: 3 })).rejects.toMatchObject({ status: 404 });
});

test('a head filter without its owner is ignored', async () => {
  const { github, octokit, repo } = await setUp();
  github.openPullRequest(repo, { branch: 'fix' });
  github.openPullRequest(repo, { branch: 'fix', fork: true });
  expect(numbers(await octokit.pulls.list({ ...widgets, head: 'acme:fix', base: 'main' }))).toEqual([2]);
  expect(numbers(await octokit.pulls.list({ ...widgets, head: 'fix' }))).toEqual([3, 2, 1]);
  expect(numbers(await octokit.pulls.list({ ...widgets, base: 'other' }))).toEqual([]);
});

test('comments ignore sort, and a full last page answers 304 after another page appears', async () => {
  const { github, octokit, pull } = await setUp();
  const query = { ...first, per_page: 2, sort: 'created', direction: 'desc' };
  github.comment(pull, 'One');
  github.comment(pull, 'Two');
  const page = await octokit.issues.listComments(query);
  github.comment(pull, 'Three');

  expect(bodies(page)).toEqual(['One', 'Two']);
  await expect(octokit.issues.listComments({ ...query, ...ifNoneMatch(page) })).rejects.toMatchObject({ status: 304 });
  expect(bodies(await octokit.issues.listComments({ ...query, page: 2, ...ifNoneMatch(page) }))).toEqual(['Three']);
  const otherToken = await asInstallation(github, github.credentials);
  expect((await otherToken.issues.listComments({ ...query, ...ifNoneMatch(page) })).status).toBe(200);
});

test('a thousand pull requests are listed through links that name the repository by ID', async () => {
  const { github, octokit, repo } = await setUp();
  for (let count = 1; count < 1_000; count++) github.openPullRequest(repo);
  const pulls = await octokit.paginate(octokit.pulls.list, { ...widgets, per_page: 500 });
  expect(new Set(pulls.map(({ id }) => id)).size).toBe(1_000);
  expect(github.requests.filter(({ path }) => path === `/repositories/${repo.id}/pulls`)).toHaveLength(9);
});

test('a review drafted earlier appears behind newer ones when it is submitted', async () => {
  const { github, octokit, pull } = await setUp();
  expect(github.review(pull, { verdict: 'pending', comments: [inline] })).toEqual([]);
  github.review(pull, { by: 'carol', verdict: 'approved' });
  const states = async () => (await octokit.pulls.listReviews(first)).data.map(({ state }) => state);
  expect(await states()).toEqual(['PENDING', 'APPROVED']);
  expect((await octokit.pulls.listReviewComments(first)).data).toEqual([]);

  expect(github.submitReview(pull, { verdict: 'changes_requested' })).toHaveLength(2);
  expect(await states()).toEqual(['CHANGES_REQUESTED', 'APPROVED']);
  github.push(pull, { outdatesComments: true });
  expect((await octokit.pulls.listReviewComments(first)).data).toMatchObject([{ line: null, original_line: 7 }]);
});

test('names ignore case, and a former name redirects reads and writes', async () => {
  const { github, octokit, repo } = await setUp();
  expect((await octokit.repos.get({ owner: 'ACME', repo: 'Widgets' })).data.full_name).toBe('acme/widgets');
  github.rename(repo, 'gadgets');
  github.requests.length = 0;
  await octokit.issues.get(first);
  await octokit.issues.createComment({ ...first, body: 'Still here' });
  await octokit.apps.getRepoInstallation(widgets);
  expect(github.requests.map(({ status }) => status)).toEqual([301, 200, 307, 201, 301, 200]);
});

test('a transferred issue redirects, and a deleted one is gone', async () => {
  const { github, octokit, repo } = await setUp();
  const { issue } = github.openIssue(repo);
  github.comment(issue, 'Kept');
  const moved = github.transferIssue(issue, github.createRepository({ name: 'gears' })).issue;
  github.deleteIssue(github.openIssue(repo).issue);

  expect((await octokit.issues.get({ ...widgets, issue_number: 2 })).data).toMatchObject({
    number: 1,
    html_url: moved.url,
  });
  expect(bodies(await octokit.issues.listComments({ ...widgets, issue_number: 2 }))).toEqual(['Kept']);
  await expect(octokit.issues.get({ ...widgets, issue_number: 3 })).rejects.toMatchObject({ status: 410 });
  expect(numbers(await octokit.issues.listForRepo({ ...widgets, state: 'all' }))).toEqual([1]);
});

test('mergeability changes without the update time, and a push forgets it', async () => {
  const { github, octokit, pull } = await setUp();
  github.setMergeable(pull, false);
  expect((await octokit.pulls.get(first)).data).toMatchObject({
    mergeable: false,
    mergeable_state: 'dirty',
    updated_at: pull.updatedAt,
  });
  github.push(pull);
  expect((await octokit.pulls.get(first)).data).toMatchObject({ mergeable: null, mergeable_state: 'unknown' });
});

test('REST lags for as many reads as it is told to', async () => {
  const { github, octokit, pull } = await setUp();
  github.lag(pull, { answer: 'missing' });
  await expect(octokit.pulls.get(first)).rejects.toMatchObject({ status: 404 });

  github.lag(pull, { answer: 'stale', reads: 2 });
  github.review(pull, { verdict: 'approved' });
  github.merge(pull);
  expect((await octokit.pulls.listReviews(first)).data).toEqual([]);
  expect((await octokit.pulls.get(first)).data).toMatchObject({ state: 'open', merged: false });
  expect((await octokit.pulls.get(first)).data).toMatchObject({ state: 'closed', merged: true });
});

test('huge IDs are bare numbers, which Octokit reads as BigInt', async () => {
  const { github, octokit, pull } = await setUp();
  github.useHugeIds();
  const [webhook] = github.comment(pull, 'Big');
  expect(github.sign(webhook!).body).toContain('"id":9007199254740993,');
  expect((await octokit.issues.listComments(first)).data[0]?.id).toBe(9007199254740993n);
});

test('a held clock makes ties, and a free one moves a second with each action', async () => {
  const { github, pull } = await setUp();
  const edit = () => (github.edit(pull, { title: 'New' }), Date.parse(github.artifact(pull).updatedAt));
  github.clock.advance(3_600);
  const start = edit();
  github.clock.hold();
  expect(edit()).toBe(start);
  github.clock.release();
  expect(edit()).toBe(start + 1_000);
  expect(github.clock.now()).toMatch(/T\d\d:\d\d:\d\dZ$/);
});
