import { createHmac, randomUUID } from 'node:crypto';
import { createRequire } from 'node:module';
import { WorkflowNotFoundError } from '@temporalio/client';
import { describe, expect, onTestFinished, test } from 'vitest';
import type { Webhook } from '../../../src/stand-ins/github/stand-in.js';
import { forgeScenes, gists, notificationsOf, quietDeployment } from '../../support/forge-scenes.js';
import { allIn, failing } from '../../support/forge-subjects.js';
import { nextTurn } from '../../support/turn-scenes.js';

const doorsill = await quietDeployment();
const { github, db, temporal } = doorsill;
const { newRepo, newPull, newIssue, watch, deliver } = forgeScenes(doorsill);
const watched = newIssue();
await watch(watched);

type Signed = ReturnType<typeof github.sign>;
const comment = (body = 'Hello.') => github.comment(watched, body)[0]!;
const workflowOf = ({ deliveryId }: Webhook) => temporal.workflow.getHandle(deliveryId);

async function post(signed: Signed) {
  const response = await fetch(`${doorsill.url}/webhooks/github`, { method: 'POST', ...signed });
  return { ...((await response.json()) as { outcome?: string; reason?: string }), status: response.status };
}

async function counted(outcome: string, reason: string, signed: Signed) {
  const count = () => doorsill.metric(`doorsill_webhooks_${outcome}_total`, { provider: 'github', reason });
  const before = await count();
  return { ...(await post(signed)), counted: (await count()) - before };
}

const withHeader = (name: string, value?: string) => (signed: Signed) => {
  const { [name]: _old, ...others } = signed.headers;
  return { ...signed, headers: value === undefined ? others : { ...others, [name]: value } };
};

const withBody = (body: string) => (signed: Signed) => {
  const signature = createHmac('sha256', github.credentials.webhookSecret).update(body).digest('hex');
  return withHeader('X-Hub-Signature-256', `sha256=${signature}`)({ ...signed, body });
};

describe('the GitHub endpoint rejects', () => {
  test.each<[string, (signed: Signed) => Signed, number, string, string]>([
    ['the same JSON in other bytes', (it) => ({ ...it, body: `${it.body}\n` }), 400, 'bad_signature', 'signature'],
    ['an unsigned body before parsing it', (it) => ({ ...it, body: '{not json' }), 400, 'bad_signature', 'signature'],
    ['a missing signature', withHeader('X-Hub-Signature-256'), 400, 'bad_signature', 'signature'],
    ['a short signature', withHeader('X-Hub-Signature-256', 'sha256=ab'), 400, 'bad_signature', 'signature'],
    ['a missing delivery ID', withHeader('X-GitHub-Delivery'), 400, 'bad_delivery_id', 'X-GitHub-Delivery'],
    ['a delivery ID with a slash', withHeader('X-GitHub-Delivery', 'turn/1'), 400, 'bad_delivery_id', 'Delivery'],
    ['a missing event', withHeader('X-GitHub-Event'), 400, 'malformed', 'X-GitHub-Event'],
    ['a body that is not JSON', withBody('{not json'), 400, 'malformed', 'JSON'],
    ['a body with no repository', withBody('{"action":"created"}'), 400, 'malformed', 'repository'],
    ['a body over 5 MiB', withBody(' '.repeat(5 * 1024 * 1024 + 1)), 413, 'too_large', '5 MiB'],
  ])('%s', async (_case, spoil, status, reason, cause) => {
    const webhook = comment();
    const answer = await counted('rejected', reason, spoil(github.sign(webhook)));
    expect(answer).toMatchObject({ status, counted: 1, detail: expect.stringContaining(cause) });
    await expect(workflowOf(webhook).describe()).rejects.toThrow(WorkflowNotFoundError);
  });

  test("a comment's deletion under the unsigned event name `issues`, which would pass for the issue's", async () => {
    const issue = newIssue(watched.repo);
    github.comment(issue, 'Hello.');
    const relabelled = { ...github.deleteComment(issue)[0]!, event: 'issues' };
    expect(await post(github.sign(relabelled))).toMatchObject({ status: 400 });
  });
});

describe('promise 1: a webhook answered 200 is held by Temporal, or was dropped for a counted reason', () => {
  test.each<[string, () => Webhook[], string]>([
    ['ping, which has no action', () => github.ping(), 'unused_event'],
    ['installation, which has no repository', () => github.installation(watched.repo), 'unused_event'],
    ['an unused action, whatever else it holds', () => [{ ...comment(), body: { action: 'edited' } }], 'unused_action'],
    ['a repository that nobody watches', () => github.comment(newIssue(), 'Hello.'), 'unwatched'],
  ])('%s is dropped with no workflow', async (_case, make, reason) => {
    const webhook = make()[0]!;
    expect(await counted('dropped', reason, github.sign(webhook))).toMatchObject({ status: 200, reason, counted: 1 });
    await expect(workflowOf(webhook).describe()).rejects.toThrow(WorkflowNotFoundError);
  });

  test('a manual redelivery keeps its GUID and does not run again, on a task queue apart from sessions', async () => {
    const webhook = comment();
    await deliver(webhook);
    const { runId } = await workflowOf(webhook).describe();
    await deliver(webhook);
    expect(await workflowOf(webhook).describe()).toMatchObject({ runId, taskQueue: 'doorsill-forge' });
  });

  test('a delivery that failed runs again', async () => {
    const pull = newPull();
    const { agent } = await watch(pull);
    const webhook = github.runChecks(pull, [failing('test')])[0]!;
    github.setAppPermissions({ checks: undefined });
    await expect(deliver(webhook)).rejects.toThrow('Workflow execution failed');
    github.setAppPermissions({ checks: 'read' });
    await deliver(webhook);
    expect(gists(await nextTurn(agent))).toEqual(['checks failure test']);
  });

  test('when Postgres is too slow to say whether a repository is watched, the workflow starts', async () => {
    const locker = await db.connect();
    onTestFinished(() => locker.release(true));
    await locker.query('BEGIN; LOCK forge_artifact_cursors');
    expect(await post(github.sign(github.comment(newIssue(), 'Hello.')[0]!))).toMatchObject({ outcome: 'accepted' });
  });

  test.each([
    ['form-encoded', 'a+b & 100% é', true],
    ["past Express's 100 KB and Temporal's payload limit", 'x'.repeat(3 * 1024 * 1024), false],
  ])('a body that is %s reaches the agent whole, with only NUL replaced', async (_case, text, form) => {
    const issue = newIssue();
    const { agent } = await watch(issue);
    await github.deliver(github.comment(issue, `${text}\0`)[0]!, { form });
    // Booleans, since a diff of this size would take minutes to print.
    const turn = await nextTurn(agent);
    expect(notificationsOf(turn).map((told) => told.comment?.body === `${text}\uFFFD`)).toEqual([true]);
  });

  test("a rate limit becomes the delay of Temporal's next attempt", async () => {
    const pull = newPull();
    await watch(pull);
    github.fail({ kind: 'secondary-limit', route: `${pull.repo}/commits`, seconds: 600 });
    const webhook = github.runChecks(pull, [failing('test')])[0]!;
    await github.deliver(webhook);
    const pending = async () => (await workflowOf(webhook).describe()).raw.pendingActivities?.[0];
    await expect.poll(async () => (await pending())?.attempt).toBe(2);
    expect(Number((await pending())?.lastFailure?.applicationFailureInfo?.nextRetryDelay?.seconds)).toBe(600);
  });
});

describe("every one of GitHub's published examples is answered 200", () => {
  type Example = { repository?: { id?: number } };
  const published: { name: string; examples: Example[] }[] = createRequire(import.meta.url)(
    '@octokit/webhooks-examples',
  );
  const examples = published.flatMap(({ name, examples }) => examples.map((body) => ({ event: name, body })));

  async function outcomeOf(example: (typeof examples)[number]): Promise<string> {
    const webhook = { ...example, deliveryId: randomUUID() };
    const answer = await post(github.sign(webhook));
    if (answer.outcome === 'accepted') await workflowOf(webhook).result();
    return answer.status === 200 ? (answer.reason ?? 'accepted') : `${example.event}: ${JSON.stringify(answer)}`;
  }

  test('when its repository is not watched', async () => {
    const outcomes = new Set<string>();
    for (const example of examples) outcomes.add(await outcomeOf(example));
    expect(outcomes).toEqual(new Set(['unused_event', 'unused_action', 'unwatched']));
  });

  test('when it is, and its workflow completes', async () => {
    const repo = newRepo();
    await watch(allIn(repo, 'issue'));
    const adopt = 'UPDATE forge_artifact_cursors SET repo_id = $1, artifact_id = $1 WHERE repo = $2';
    const outcomes = new Set<string>();
    for (const example of examples) {
      await db.query(adopt, [example.body.repository?.id ?? 0, repo]);
      outcomes.add(await outcomeOf(example));
    }
    expect(outcomes).toEqual(new Set(['unused_event', 'unused_action', 'accepted']));
  });
});
