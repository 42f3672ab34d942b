import { describe, expect, test } from 'vitest';
import { forgeLane } from '../../support/forge-lane.js';
import { allIn, failing, inline } from '../../support/forge-subjects.js';

const { github, newRepo, newPull, newIssue, watch, deliver, sweep } = await forgeLane();

const repeat = <Result>(length: number, act: (n: number) => Result) => Array.from({ length }, (_, n) => act(n));

/** How GitHub answers each page of comments that a sweep asks for. */
async function commentPagesOfSweep(): Promise<number[]> {
  const before = github.requests.length;
  expect(await sweep()).toMatchObject({ failures: 0 });
  return github.requests.slice(before).flatMap(({ path, status }) => (path.includes('/comments') ? status : []));
}

describe("GitHub's lists", () => {
  test('comments and reviews come oldest first, so the newest is found on the last page', async () => {
    const pull = newPull();
    repeat(120, () => [github.comment(pull, 'Old.'), github.review(pull, { body: 'Old.' })]);
    const watcher = await watch(pull);
    github.comment(pull, 'New.');
    github.review(pull, { body: 'New.' });
    await sweep();
    expect(await watcher.heard()).toEqual(['comment New.', 'review commented New.']);
  });

  test('a full last page still answers 304 after another has appeared', async () => {
    const issue = newIssue();
    repeat(100, () => github.comment(issue, 'Old.'));
    const watcher = await watch(issue);
    github.comment(issue, 'On page two.');
    expect(await commentPagesOfSweep()).toEqual([304, 200]);
    expect(await watcher.heard()).toEqual(['comment On page two.']);
  });

  test('each page is asked for with an ETag of its own', async () => {
    const issue = newIssue();
    repeat(250, () => github.comment(issue, 'Old.'));
    await watch(issue);
    github.edit(issue, { title: 'New' });
    expect(await commentPagesOfSweep()).toEqual([304, 304, 304]);
  });

  test('a review drafted earlier is skipped while pending, and heard when it appears behind a newer one', async () => {
    const pull = newPull();
    const watcher = await watch(pull);
    github.review(pull, { by: 'pat', verdict: 'pending', body: 'Drafted.', comments: [inline('Why?')] });
    github.review(pull, { body: 'Newer.' });
    await sweep();
    expect(await watcher.heard()).toEqual(['review commented Newer.']);
    github.submitReview(pull, { by: 'pat', verdict: 'approved' });
    await sweep();
    expect(await watcher.heard()).toEqual(['comment Why?', 'review approved Drafted.']);
  });

  test("checks change while the pull request's own ETag does not", async () => {
    const pull = newPull();
    const watcher = await watch(pull);
    github.runChecks(pull, [failing('test')]);
    await sweep();
    expect(github.requests.findLast(({ path }) => path.endsWith('/pulls/1'))).toMatchObject({ status: 304 });
    expect(await watcher.heard()).toEqual(['checks failure test']);
  });

  test('lists default to what is open, yet what was opened and closed unseen is still announced', async () => {
    const repo = newRepo();
    const [issues, pulls] = [await watch(allIn(repo, 'issue')), await watch(allIn(repo, 'pull_request'))];
    github.closeArtifact(newIssue(repo));
    github.merge(newPull({}, repo));
    await sweep();
    expect([await issues.heard(), await pulls.heard()]).toEqual([['opened 1'], ['opened 2']]);
  });

  test('/issues includes pull requests, and a whole page of them hides no issue', async () => {
    const repo = newRepo();
    const watcher = await watch(allIn(repo, 'issue'));
    newIssue(repo);
    repeat(101, () => newPull({}, repo));
    await sweep();
    expect(await watcher.heard()).toEqual(['opened 1']);
  });

  test("#11's webhook does not hide #10, whose own was lost", async () => {
    const repo = newRepo();
    repeat(9, () => newIssue(repo));
    const watcher = await watch(allIn(repo, 'issue'));
    newIssue(repo);
    await deliver(github.openIssue(repo).webhooks);
    await sweep();
    expect(await watcher.heard()).toEqual(['opened 11', 'opened 10']);
  });

  test('ETags end with their token, and a read with no 304 repeats nothing', async () => {
    const pull = newPull();
    github.comment(pull, 'Old.');
    github.runChecks(pull, [failing('test')]);
    const watcher = await watch(pull);
    github.revokeTokens();
    github.comment(pull, 'New.');
    expect(await sweep()).toMatchObject({ notModified: 0, failures: 0 });
    expect(await watcher.heard()).toEqual(['comment New.']);
  });
});
