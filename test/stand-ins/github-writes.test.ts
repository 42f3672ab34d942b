import { once } from 'node:events';
import { expect, test } from 'vitest';
import { asInstallation, first, inline, kinds, setUp, widgets } from './github-fixture.js';

const fix = { ...widgets, title: 'Fix', head: 'fix', base: 'main' };

test("a write is stored as the bot's, and its webhook waits in the outbox", async () => {
  const { github, octokit, repo } = await setUp();
  const emitted = once(github.events, 'webhooks');
  await octokit.issues.create({ ...widgets, title: 'Broken' });
  await octokit.issues.createComment({ ...widgets, issue_number: 2, body: 'On it' });

  expect(await emitted).toEqual([[github.outbox[0]]]);
  expect(kinds(github.outbox)).toEqual(['issues.opened', 'issue_comment.created']);
  expect(github.outbox[1]?.body.sender).toMatchObject({ login: 'doorsill[bot]', type: 'Bot' });
  expect(github.artifacts(repo)[1]?.comments).toMatchObject([{ author: github.logins.app, body: 'On it' }]);
});

test('a pull request needs a branch with commits, and no open twin', async () => {
  const { github, octokit, repo } = await setUp();
  await expect(octokit.pulls.create(fix)).rejects.toThrow('"field":"head"');
  github.pushBranch(repo, 'fix', (await octokit.pulls.get(first)).data.base.sha);
  await expect(octokit.pulls.create(fix)).rejects.toThrow('No commits between main and fix');
  github.pushBranch(repo, 'fix');
  const { number } = (await octokit.pulls.create(fix)).data;
  await expect(octokit.pulls.create({ ...fix, head: 'acme:fix' })).rejects.toThrow('already exists for acme:fix');

  expect(kinds(github.pushBranch(repo, 'fix'))).toEqual(['pull_request.synchronize', 'push']);
  github.closeArtifact({ repo: repo.fullName, number });
  expect((await octokit.pulls.create(fix)).status).toBe(201);
});

test('a repository can take its branches from elsewhere', async () => {
  const { github, octokit } = await setUp();
  const sha = 'a'.repeat(40);
  github.createRepository({ name: 'local', resolveBranch: (name) => (name === 'fix' ? sha : undefined) });
  expect((await octokit.pulls.create({ ...fix, repo: 'local' })).data.head.sha).toBe(sha);
});

test('an author may comment on its own pull request, but only the second App may judge it', async () => {
  const { github, octokit, repo } = await setUp();
  github.pushBranch(repo, 'fix');
  const own = { ...widgets, pull_number: (await octokit.pulls.create(fix)).data.number, body: 'Looked' };
  await expect(octokit.pulls.createReview({ ...own, event: 'APPROVE' })).rejects.toMatchObject({ status: 422 });
  await expect(octokit.pulls.createReview({ ...own, event: 'REQUEST_CHANGES' })).rejects.toMatchObject({ status: 422 });
  await octokit.pulls.createReview({ ...own, event: 'COMMENT' });
  await (await asInstallation(github, github.credentials.reviewer)).pulls.createReview({ ...own, event: 'APPROVE' });

  expect(github.artifacts(repo)[1]?.reviews).toMatchObject([
    { author: github.logins.app, state: 'commented' },
    { author: github.logins.reviewer, state: 'approved' },
  ]);
});

test('a reply joins the thread of an inline comment, inside an empty review', async () => {
  const { github, octokit, pull } = await setUp();
  await octokit.pulls.createReview({ ...first, event: 'COMMENT', comments: [inline] });
  const comment_id = Number(github.artifact(pull).inlineComments[0]?.id);
  const { data } = await octokit.pulls.createReplyForReviewComment({ ...first, comment_id, body: 'Because' });

  expect(data).toMatchObject({ in_reply_to_id: comment_id, path: inline.path, line: inline.line });
  expect(kinds(github.outbox).slice(2)).toEqual([
    'pull_request_review.submitted',
    'pull_request_review_comment.created',
  ]);
  expect(github.artifact(pull).reviews[1]).toMatchObject({ id: String(data.pull_request_review_id), body: '' });
});

test('a blank or overlong comment is refused and leaves nothing', async () => {
  const { github, octokit, pull } = await setUp();
  for (const body of [' ', 'x'.repeat(65_537)]) {
    await expect(octokit.issues.createComment({ ...first, body })).rejects.toMatchObject({ status: 422 });
  }
  expect([github.artifact(pull).comments, github.outbox]).toEqual([[], []]);
});
