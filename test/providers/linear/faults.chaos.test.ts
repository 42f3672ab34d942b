import { msToTs } from '@temporalio/common';
import { afterEach, describe, expect, test } from 'vitest';
import { forgeScenes } from '../../support/forge-scenes.js';
import { failing } from '../../support/forge-subjects.js';
import { answeredOnce, answeredSlowly, linearStory } from '../../support/linear-story.js';
import { sessionAtRest } from '../../support/session-at-rest.js';
import { texts } from '../../support/turn-scenes.js';
import { sharedDeployment } from '../../support/use-deployment.js';

const doorsill = await sharedDeployment();
const { linear, temporal } = doorsill;
const { delegation, deliver, ended, answer, answerSlowly, seen, seenInFull } = linearStory(doorsill);
const supervisor = await doorsill.addAgent('supervisor');
afterEach(() => linear.heal());

const hourMs = 3_600_000;
const retriedActivity = async (workflowId: string) =>
  (await temporal.workflow.getHandle(workflowId).describe()).raw.pendingActivities?.find((one) => one.lastFailure);

async function found(query: string): Promise<string[]> {
  const ids: string[] = [];
  for await (const { workflowId } of temporal.workflow.list({ query })) ids.push(workflowId);
  return ids;
}

test('after a 401, one new token serves every session', async () => {
  await expect.poll(() => linear.issuedTokens).toHaveLength(1);
  linear.revokeTokens();
  const sessions = Array.from({ length: 5 }, () => delegation());
  await Promise.all(sessions.map(deliver));
  for (const _session of sessions) await answer(supervisor);

  for (const { sessionId } of sessions) expect(await seen(sessionId)).toEqual(answeredOnce);
  expect(linear.issuedTokens).toHaveLength(2);
});

describe("while Linear's API is down, the prompt still reaches the agent", () => {
  test.each(['unavailable', 'hang'] as const)('and when it is no longer %s, the thought comes first', async (kind) => {
    linear.fail({ kind });
    const created = delegation('Please fix it.');
    await deliver(created);
    const turn = (await supervisor.takeTurn())!;
    expect(texts(turn)).toEqual(['Please fix it.']);

    linear.heal();
    expect(await seenInFull(created.sessionId)).toEqual({
      status: 'active',
      activities: ['thought', 'action: Working'],
      links: 1,
    });
    await supervisor.completeTurn(turn.id, 'Done.');
    await ended(`turn/${turn.id}`);
    expect(await seen(created.sessionId)).toEqual(answeredOnce);
  });

  test('and afterwards its replies come in order, with no late thought to reopen the session', async () => {
    linear.fail({ kind: 'unavailable' });
    const created = delegation();
    await deliver(created);
    await answer(supervisor, 'One.');
    await deliver(linear.prompt(created.sessionId, 'More.'));
    await answer(supervisor, 'Two.');
    linear.heal();

    expect(await seenInFull(created.sessionId)).toEqual({
      status: 'complete',
      activities: ['response: One.', 'response: Two.'],
      links: 1,
    });
  });
});

describe('promise 2: however often it is retried, an event repeats no Linear activity', () => {
  test.each([
    { kind: 'fail-after-write', times: 1 },
    { kind: 'cut', times: 1 },
    { kind: 'unsuccessful', times: 1 },
    { kind: 'rate-limit', times: 2 },
  ] as const)('when the thought, the link and the response each meet $kind', async (fault) => {
    const created = delegation();
    const earlier = linear.requests.length;
    linear.fail({ ...fault, operation: 'agentActivityCreate' });
    linear.fail({ ...fault, operation: 'agentSessionUpdate' });
    await deliver(created);
    await answerSlowly(supervisor, created.sessionId, () =>
      linear.fail({ ...fault, operation: 'agentActivityCreate' }),
    );

    expect(await seenInFull(created.sessionId)).toEqual(answeredSlowly);
    // The action, and the two requests that start the issue, meet no fault.
    expect(linear.requests.length - earlier).toBeGreaterThanOrEqual(3 * (fault.times + 1) + 3);
  });
});

test('a response that Linear refuses becomes an error and a failed workflow, and the session goes on', async () => {
  const created = delegation();
  await deliver(created);
  await answerSlowly(supervisor, created.sessionId, () =>
    linear.fail({ kind: 'refuse', operation: 'agentActivityCreate', times: 1 }),
  );

  expect(await ended(`session/${created.sessionId}`)).toBe('FAILED');
  expect(await seen(created.sessionId)).toMatchObject({
    status: 'error',
    activities: ['thought', expect.stringMatching(/^error: .*Linear refused its reply/)],
  });
  await deliver(linear.prompt(created.sessionId, 'Try again.'));
  await answer(supervisor, 'Again.');
  expect((await seen(created.sessionId)).activities.slice(2)).toEqual(['response: Again.']);
});

test('a link that Linear refuses does not hold up the response', async () => {
  linear.fail({ kind: 'refuse', operation: 'agentSessionUpdate' });
  const created = delegation();
  await deliver(created);
  await answer(supervisor);

  expect(await seen(created.sessionId)).toEqual({ ...answeredOnce, links: 0 });
});

test("a reply over Linear's limit is cut, and links to the whole", async () => {
  const created = delegation();
  await deliver(created);
  const { topic } = await answer(supervisor, 'x'.repeat(300_000));

  const { status, activities } = await seen(created.sessionId);
  expect(status).toBe('complete');
  expect(activities[1]?.slice(-200)).toMatch(new RegExp(`x…\n\n\\[.+\\]\\(.+/topics/${topic.id}\\)$`));
});

test('a session that waits out a rate limit is found by issue and agent, says why, and can be reset', async () => {
  linear.fail({ kind: 'rate-limit', resetInMs: hourMs });
  const issue = linear.createIssue();
  const created = linear.delegate(issue);
  const workflowId = `session/${created.sessionId}`;
  await deliver(created);

  const labels = `DoorsillProvider = 'linear' AND DoorsillArtifact = '${issue.identifier}' AND DoorsillAgent = 'supervisor'`;
  await expect.poll(() => found(`${labels} AND DoorsillStage = 'retrying'`)).toEqual([workflowId]);
  expect(await (await temporal.workflow.getHandle(workflowId).describe()).staticSummary()).toContain(issue.identifier);
  await expect.poll(() => retriedActivity(workflowId)).toBeDefined();
  const { activityId, lastFailure, currentRetryInterval } = (await retriedActivity(workflowId))!;
  expect(lastFailure?.message).toBe('Linear is rate-limiting us.');
  expect(Number(currentRetryInterval?.seconds)).toBeGreaterThan(hourMs / 1000 / 2);

  linear.heal();
  const { namespace } = temporal.options;
  await temporal.workflowService.resetActivity({ namespace, execution: { workflowId }, id: activityId });
  expect(await seen(created.sessionId)).toEqual({ status: 'active', activities: ['thought'], links: 1 });
  await answer(supervisor);
  await expect.poll(() => found(`${labels} AND DoorsillStage = 'done'`)).toContain(workflowId);
});

describe('when a provider is back, all that waited for it is woken', () => {
  const { github } = doorsill;
  afterEach(() => github.heal());

  const stalled = (workflowId: string) =>
    expect.poll(async () => (await retriedActivity(workflowId))?.attempt, { interval: 200 }).toBeGreaterThan(3);

  /** As after a long outage, so that only a wake-up can bring its next attempt. */
  async function backOffForAnHour(workflowId: string): Promise<void> {
    const hour = msToTs(hourMs);
    await temporal.workflowService.updateActivityOptions({
      namespace: temporal.options.namespace,
      execution: { workflowId },
      id: (await retriedActivity(workflowId))!.activityId,
      activityOptions: { retryPolicy: { initialInterval: hour, maximumInterval: hour } },
      updateMask: { paths: ['retry_policy.initial_interval', 'retry_policy.maximum_interval'] },
    });
  }

  test('by a ping at Linear, and by a read that gets through at a GitHub whose pings never failed', async () => {
    const { newPull, watch } = forgeScenes(doorsill);
    const [sessions, pulls] = [
      [delegation(), delegation()],
      [newPull(), newPull(), newPull()],
    ];
    const watcher = await doorsill.addAgent();
    for (const pull of pulls) await watch(pull, watcher);
    for (const session of sessions) await deliver(session);
    for (const { sessionId } of sessions) await sessionAtRest(doorsill, sessionId);

    linear.fail({ kind: 'unavailable' });
    github.fail({ kind: 'unavailable', route: /check-runs$/ });
    const checks = pulls.map((pull) => github.runChecks(pull, [failing('test')])[0]!);
    await Promise.all(checks.map((webhook) => github.deliver(webhook)));
    for (const _session of sessions) await answer(supervisor);
    const reads = checks.map(({ deliveryId }) => deliveryId);
    const replies = sessions.map(({ sessionId }) => `session/${sessionId}`);
    for (const workflowId of [...reads, ...replies]) await stalled(workflowId);
    for (const workflowId of [...reads.slice(1), ...replies]) await backOffForAnHour(workflowId);

    linear.heal();
    github.heal();
    for (const { sessionId } of sessions) expect(await seen(sessionId)).toEqual(answeredOnce);
    for (const workflowId of reads) expect(await ended(workflowId)).toBe('COMPLETED');
  });
});
