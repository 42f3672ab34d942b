import { request } from 'node:http';
import { expect, onTestFinished, test, vi } from 'vitest';
import { DoorsillClient } from '../../src/client/index.js';
import { pace } from '../../src/ingress/pace.js';
import { taskQueues } from '../../src/platform/temporal/start-options.js';
import type { Webhook } from '../../src/stand-ins/github/webhook.js';
import { forgeScenes, gists } from '../support/forge-scenes.js';
import { holding } from '../support/held-locks.js';
import { longLease, nextTurn, texts, turnScenes } from '../support/turn-scenes.js';
import { idleDeployment } from '../support/use-deployment.js';

const doorsill = await idleDeployment(longLease);
await doorsill.start('serve');
const { github, linear, temporal, db, admin } = doorsill;
const { newPull, watch, deliver, finishNext } = forgeScenes(doorsill);
const { issueOwnedBy } = turnScenes(doorsill);

const times = <Value>(count: number, make: (index: number) => Value[]) =>
  Array.from({ length: count }, (_, index) => make(index)).flat();
const send = async (webhooks: Webhook[]) =>
  new Set((await Promise.all(webhooks.map((webhook) => github.deliver(webhook)))).map(({ status }) => status));
const ended = (webhooks: Webhook[]) =>
  Promise.all(webhooks.map(({ deliveryId }) => temporal.workflow.getHandle(deliveryId).result()));
const allCursors = 'SELECT FROM forge_artifact_cursors FOR NO KEY UPDATE';

// These two come first, since they need a backlog: no worker runs until the second starts one.
test("a backlog of later delegations does not pass an issue's follow-ups", async () => {
  const agent = await doorsill.addAgent();
  const first = linear.delegate(await issueOwnedBy(agent));
  const followUps = times(3, () => [linear.prompt(first.sessionId, 'And this.')]);
  const webhooks = [first, ...followUps];
  for (let count = 0; count < 10; count++) webhooks.push(linear.delegate(await issueOwnedBy(agent)));
  for (const webhook of webhooks) expect(await linear.deliver(webhook)).toMatchObject({ status: 200 });

  const queue = { namespace: temporal.options.namespace, taskQueue: { name: taskQueues.sessions } };
  const backlog = async () =>
    (await temporal.workflowService.describeTaskQueue({ ...queue, taskQueueType: 1, reportStats: true })).stats;
  await expect.poll(async () => Number((await backlog())?.approximateBacklogCount)).toBe(webhooks.length);
  // A task that is taken here times out, and goes to the worker.
  const order = [];
  const poll = () => temporal.workflowService.pollWorkflowTaskQueue(queue);
  for (const _webhook of webhooks)
    order.push((await temporal.withDeadline(Date.now() + 60_000, poll)).workflowExecution?.workflowId);
  expect(order.slice(0, 9)).toEqual(expect.arrayContaining(followUps.map(({ deliveryId }) => deliveryId)));
});

test("a comment passes another pull request's backlog", async () => {
  const [busy, quiet] = [newPull(), newPull()];
  for (const pull of [busy, quiet]) await watch(pull);
  expect(await send(times(pace.burst, () => github.comment(busy, 'Again.')))).toEqual(new Set([200]));
  const last = github.comment(quiet, 'Hello.');
  await send(last);

  const worker = await doorsill.start('worker');
  await ended(last);
  const order = () => worker.log.filter(({ msg }) => msg === 'Forge event').map(({ subject }) => subject);
  await expect.poll(() => order().length).toBe(pace.burst + 1);
  // The worker runs ten at once, so it need not end first.
  expect(order().indexOf(`${quiet.repo}#${quiet.number}`)).toBeLessThan(pace.burst * 0.75);
  await worker.logged('Sweep ended');
});

test("one pull request's webhooks leave most starts in flight to the others", async () => {
  const [busy, quiet] = [newPull(), newPull()];
  await watch(busy);
  const { agent } = await watch(quiet);
  // Events this large are stored before their workflows start.
  const large = times(10, () => github.comment(busy, 'é'.repeat(40_000)));

  const { answers } = await holding(db, 'LOCK claim_checks', async (blocked) => {
    const answers = send(large);
    await blocked(2);
    expect(await send(github.comment(quiet, 'Hello.'))).toEqual(new Set([200]));
    return { answers };
  });
  expect(await answers).toEqual(new Set([200]));
  expect(gists(await finishNext(agent))).toEqual(['comment Hello.']);
  await ended(large);
});

test('statuses that come during a read cost one more read in all', async () => {
  const pull = newPull();
  const { agent } = await watch(pull);
  const status = (index: number) =>
    github.setStatus(pull, { context: `job-${index}`, state: index === 10 ? 'failure' : 'pending' });
  const before = github.requests.length;
  const [first, standby] = [status(0), status(1)];

  await holding(db, allCursors, async (blocked) => {
    await send(first);
    await blocked(1);
    await send(standby);
    await expect
      .poll(async () => (await db.query('SELECT FROM shared_reads WHERE standby IS NOT NULL')).rowCount)
      .toBe(1);
    await deliver(times(9, (index) => status(index + 2)));
  });
  await ended([...first, ...standby]);
  expect(gists(await finishNext(agent))).toEqual(['checks failure job-10']);
  expect(github.requests.slice(before).filter(({ path }) => path.includes('/status'))).toHaveLength(2);
});

test('a lost prompt is recovered while a sweep is stuck, and every worker for news is busy', async () => {
  const pulls = times(8, () => [newPull()]);
  const agent = await doorsill.addAgent();
  for (const pull of pulls) await watch(pull, agent);
  const statuses = pulls.flatMap((pull) => github.setStatus(pull, { context: 'ci', state: 'pending' }));
  const schedule = temporal.schedule.getHandle('doorsill-reconcile');
  const sweepsEnded = async () => (await admin.listSweeps()).filter(({ endedAt }) => endedAt).length;
  const before = await sweepsEnded();

  await holding(db, allCursors, async (blocked) => {
    await send(statuses);
    await blocked(8);
    await schedule.trigger('BUFFER_ONE');
    await blocked(9);
    linear.delegate(await issueOwnedBy(agent));
    await schedule.trigger('BUFFER_ONE');
    expect((await finishNext(agent)).items).toMatchObject([{ type: 'message' }]);
    expect(await sweepsEnded()).toBe(before);
  });
  await vi.waitUntil(async () => (await sweepsEnded()) === before + 2, { timeout: 60_000 });
});

test('an agent hears people first, and then its topics in turn, however much waits in one', async () => {
  const [busy, quiet] = [newPull(), newPull()];
  const { agent, first } = await watch(busy);
  await watch(quiet, agent);
  // Their webhooks are lost, so that one read brings them all.
  times(160, () => github.comment(busy, 'Again.'));
  await admin.reconcile();
  await deliver(github.comment(quiet, 'Hello.'));
  await turnScenes(doorsill).delegate('Work.', agent);
  const person = new DoorsillClient(doorsill.url, (await admin.addUser({ handle: 'ada' })).token);
  const next = async () => texts(await finishNext(agent));

  expect(await next()).toEqual([expect.stringContaining('Work.')]);
  expect([(await next()).length, (await next()).length]).toEqual([50, 1]);
  await person.postMessage(first.topicId, 'Never mind those.');
  expect((await next()).slice(0, 2)).toEqual(['Never mind those.', 'comment']);
});

test('a caller with 1,000 polls open is refused by the API and MCP alike, but its heartbeats and other callers pass', async () => {
  const [busy, other] = [await doorsill.addAgent(), await doorsill.addAgent()];
  await turnScenes(doorsill).delegate('Work.', busy);
  const turn = await nextTurn(busy);
  const headers = { Authorization: `Bearer ${busy.token}` };
  const polls: ReturnType<typeof request>[] = [];
  onTestFinished(() => polls.forEach((poll) => poll.destroy()));
  const refused = new Promise((resolve) => {
    while (polls.length <= 1000) {
      const poll = request(`${doorsill.url}/api/v1/turns`, { method: 'POST', headers }, resolve);
      polls.push(poll.on('error', () => {}).end('{"waitSeconds":300}'));
    }
  });

  expect(await refused).toMatchObject({ statusCode: 429, headers: { 'retry-after': '1' } });
  const overMcp = await fetch(`${doorsill.url}/mcp`, { method: 'POST', headers, body: '{}' });
  expect(await overMcp.json()).toMatchObject({
    status: 429,
    detail: expect.stringContaining('1000 requests in flight'),
  });
  expect([await busy.heartbeat(turn.id), await other.takeTurn()]).toEqual([{ cancelled: false }, undefined]);
});
