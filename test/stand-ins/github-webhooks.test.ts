import { createHmac } from 'node:crypto';
import { createRequire } from 'node:module';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { listenOnLoopback } from '../../src/stand-ins/listen-on-loopback.js';
import { first, inline, kinds, setUp } from './github-fixture.js';

const published: { name: string; examples: { action?: string }[] }[] = createRequire(import.meta.url)(
  '@octokit/webhooks-examples',
);

test('the signature covers the bytes sent, as JSON or as a form', async () => {
  const { github, opened } = await setUp();
  const sign = (body: string) =>
    `sha256=${createHmac('sha256', github.credentials.webhookSecret).update(body).digest('hex')}`;
  const json = github.sign(opened[0]!);
  const form = github.sign(opened[0]!, { form: true });
  expect(json.headers).toMatchObject({ 'X-Hub-Signature-256': sign(json.body), 'X-GitHub-Event': 'pull_request' });
  expect(form.headers).toMatchObject({
    'X-Hub-Signature-256': sign(form.body),
    'X-GitHub-Delivery': opened[0]?.deliveryId,
  });
  expect(new URLSearchParams(form.body).get('payload')).toBe(json.body);
});

test('a late delivery is tried once and tells of its own moment', async () => {
  const { github, pull, opened } = await setUp();
  const received: unknown[] = [];
  const receiver = await listenOnLoopback((request, response) => {
    void text(request).then((body) => (received.push(JSON.parse(body)), response.writeHead(503).end('Later')));
  });
  github.webhookUrl = receiver.url;
  github.merge(pull);
  expect(await github.deliver(opened[0]!)).toEqual({ status: 503, text: 'Later' });
  await receiver.close();
  expect(received).toMatchObject([{ pull_request: { state: 'open', merged: false } }]);
  expect((await github.deliver(opened[0]!)).status).toBe(0);
});

test('a review with two inline comments sends three events, told differently from REST', async () => {
  const { github, octokit, pull } = await setUp();
  const webhooks = github.review(pull, { verdict: 'approved', comments: [inline, inline] });
  expect(kinds(webhooks)).toEqual([
    'pull_request_review.submitted',
    ...Array(2).fill('pull_request_review_comment.created'),
  ]);
  expect(webhooks[0]?.body.review).toMatchObject({ state: 'approved', body: null });
  expect(webhooks[0]?.body.pull_request).not.toHaveProperty('merged');
  expect((await octokit.pulls.listReviews(first)).data).toMatchObject([{ state: 'APPROVED', body: '' }]);
  expect(github.replyInline(pull, 'And?')[0]?.body.review).toMatchObject({ state: 'commented', body: null });
  expect(github.dismissReview(pull)[0]?.body.review).toMatchObject({ state: 'dismissed' });
});

test("a comment on a pull request carries the issue's IDs, and other labels, bodies and logins than REST", async () => {
  const { github, octokit, repo } = await setUp();
  const pull = github.openPullRequest(repo, { labels: ['a', 'b'], by: null }).pullRequest;
  const [webhook] = github.comment(pull, 'Hello', { by: { login: 'Helper', webhookLogin: 'helper[bot]' } });
  const { data: issue } = await octokit.issues.get({ ...first, issue_number: 2 });

  expect([String(issue.id), issue.node_id]).not.toContain(pull.id);
  expect(issue.node_id).not.toBe(pull.nodeId);
  expect(issue).toMatchObject({ body: null, user: null, labels: [{ name: 'a' }, { name: 'b' }] });
  expect(webhook?.body).toMatchObject({
    issue: { id: issue.id, node_id: issue.node_id, body: '', labels: [{ name: 'b' }, { name: 'a' }], pull_request: {} },
    comment: { user: { login: 'helper[bot]' } },
  });
  expect(github.artifact(pull).comments[0]?.author).toBe('Helper');
});

test('a payload can contradict its action, and the web editor saves CRLF', async () => {
  const { github, pull } = await setUp();
  github.label(pull, 'bug');
  expect(github.unlabel(pull, 'bug', { wrongPayload: true })[0]?.body.pull_request).toMatchObject({
    labels: [{ name: 'bug' }],
  });
  expect(github.closeArtifact(pull, { wrongPayload: true })[0]?.body).toMatchObject({
    action: 'closed',
    pull_request: { state: 'open' },
  });
  github.edit(pull, { body: 'a\nb', webEditor: true });
  expect(github.artifact(pull)).toMatchObject({ state: 'closed', labels: [], body: 'a\r\nb' });
});

test('ping has no action, and installation no repository', async () => {
  const { github, repo } = await setUp();
  expect(github.ping()[0]?.body).not.toHaveProperty('action');
  expect(github.installation(repo)[0]?.body).not.toHaveProperty('repository');
});

test("each payload has the top-level keys that all of GitHub's examples of it have", async () => {
  const { github, repo, pull, opened } = await setUp();
  const { issue, webhooks } = github.openIssue(repo);
  webhooks.push(...opened);
  for (const artifact of [issue, pull]) {
    webhooks.push(
      ...github.label(artifact, 'a'),
      ...github.unlabel(artifact, 'a'),
      ...github.comment(artifact, 'Hello'),
    );
    webhooks.push(...github.deleteComment(artifact), ...github.closeArtifact(artifact), ...github.reopen(artifact));
  }
  webhooks.push(
    ...github.edit(issue, { title: 'New' }),
    ...github.push(pull),
    ...github.draft(pull),
    ...github.ready(pull),
  );
  webhooks.push(...github.review(pull, { verdict: 'approved', comments: [inline] }), ...github.dismissReview(pull));
  webhooks.push(
    ...github.runChecks(pull, [{ name: 'test' }]),
    ...github.setStatus(pull, { context: 'ci', state: 'success' }),
  );
  const transfer = github.transferIssue(issue, github.createRepository({ name: 'gears' }));
  webhooks.push(...transfer.webhooks, ...github.deleteIssue(transfer.issue), ...github.merge(pull));
  webhooks.push(...github.rename(repo, 'gadgets'), ...github.installation(repo), ...github.ping());

  const missing = webhooks.flatMap(({ event, body }) => {
    const ofEvent = published.find(({ name }) => name === event)!.examples;
    const ofAction = ofEvent.filter(({ action }) => action === body.action);
    // No example of `issues.closed` is published.
    const examples = ofAction.length > 0 ? ofAction : ofEvent;
    const keys = Object.keys(examples[0]!).filter((key) => examples.every((example) => key in example));
    return keys.filter((key) => !(key in body)).map((key) => `${event}.${String(body.action)}: ${key}`);
  });
  expect(missing).toEqual([]);
});
