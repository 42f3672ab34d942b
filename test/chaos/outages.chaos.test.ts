import { randomUUID } from 'node:crypto';
import { afterAll, afterEach, describe, expect, inject, test } from 'vitest';
import { DoorsillClient } from '../../src/client/index.js';
import { postCounted } from '../support/counted-webhook.js';
import { faultyLink } from '../support/faulty-link.js';
import { holding } from '../support/held-locks.js';
import { answeredOnce, linearStory } from '../support/linear-story.js';
import { idleDeployment } from '../support/use-deployment.js';
import { nextTurn, texts } from '../support/turn-scenes.js';

const { postgresUrl, temporalAddress } = inject('services');
const [postgres, temporal] = await Promise.all([faultyLink(new URL(postgresUrl).host), faultyLink(temporalAddress)]);
afterAll(() => [postgres, temporal].forEach((link) => link.close()));
const doorsill = await idleDeployment();
const program = await doorsill.start('start', {
  DATABASE_URL: Object.assign(new URL(doorsill.settings.DATABASE_URL!), { host: postgres.address }).href,
  TEMPORAL_ADDRESS: temporal.address,
});
await program.logged('Sweep ended');
const { linear } = doorsill;
const { delegation, deliver, ended, answer, seen } = linearStory(doorsill);
const supervisor = await doorsill.addAgent('supervisor');
const person = new DoorsillClient(doorsill.url, (await doorsill.admin.addUser({ handle: 'ada' })).token);
afterEach(() => [postgres, temporal].forEach((link) => link.restore()));

async function finishedWithoutThought() {
  linear.fail({ kind: 'unavailable' });
  const created = delegation();
  await deliver(created);
  await answer(supervisor);
  linear.heal();
  expect(await seen(created.sessionId)).toMatchObject({ status: 'complete', activities: ['response: Done.'] });
  return created;
}

async function readiness(): Promise<[number, string?]> {
  const response = await fetch(`${doorsill.url}/readyz`);
  return [response.status, ((await response.json()) as { detail?: string }).detail];
}

async function reachesRetrying(workflowId: string): Promise<void> {
  const query = `WorkflowId = '${workflowId}' AND DoorsillStage = 'retrying'`;
  await expect.poll(async () => (await doorsill.temporal.workflow.count(query)).count, { interval: 200 }).toBe(1);
}

test('promise 6: a deferral that is made while Temporal is away ends by itself, with no sweep', async () => {
  const agent = await doorsill.addAgent();
  await person.startTopic(agent.handle, 'deferred', 'Begin.');
  const turn = await nextTurn(agent);
  const sweeps = (await doorsill.admin.listSweeps()).length;
  temporal.cut();
  await agent.deferTurn(turn.id, { reason: 'Out of quota.', until: new Date(Date.now() + 3000).toISOString() });
  temporal.restore();
  expect(texts(await nextTurn(agent))).toEqual(['Begin.']);
  expect(await doorsill.admin.listSweeps()).toHaveLength(sweeps);
});

describe('while Postgres is down', () => {
  test('a webhook is accepted and acknowledged, and its prompt arrives once Postgres is back', async () => {
    postgres.cut();
    const created = delegation('Please fix it.');
    expect(await postCounted(doorsill, linear.sign(created))).toMatchObject({ status: 200, counted: ['accepted'] });
    await reachesRetrying(created.deliveryId);
    expect(linear.session(created.sessionId).activities).toMatchObject([{ content: { type: 'thought' } }]);
    expect(await readiness()).toEqual([503, 'Waiting for Postgres.']);

    postgres.restore();
    expect(await ended(created.deliveryId)).toBe('COMPLETED');
    expect(texts(await answer(supervisor))).toEqual(['Please fix it.']);
    expect(await seen(created.sessionId)).toEqual(answeredOnce);
  });

  test("a prompt too large for Temporal gets 503, and arrives on Linear's retry", async () => {
    postgres.cut();
    const created = delegation('x'.repeat(100_000));
    const outcome = await postCounted(doorsill, linear.sign(created));
    expect(outcome).toMatchObject({ status: 503, counted: ['rejected not_held'] });

    postgres.restore();
    await deliver(created);
    expect(texts(await answer(supervisor))[0]).toHaveLength(100_000);
  });

  test('a replay does not reopen a session that finished without its thought', async () => {
    const created = await finishedWithoutThought();

    postgres.cut();
    const replay = { ...created, deliveryId: randomUUID() };
    await linear.deliver(replay);
    await reachesRetrying(replay.deliveryId);
    postgres.restore();
    await ended(replay.deliveryId);
    expect((await seen(created.sessionId)).status).toBe('complete');
  });
});

test("while Temporal does not answer a webhook gets 503, and Linear's retry posts once", async () => {
  temporal.stall();
  const created = delegation('Please fix it.');
  const [outcome, ready] = await Promise.all([postCounted(doorsill, linear.sign(created)), readiness()]);
  expect(outcome).toMatchObject({ status: 503, counted: ['rejected not_held'] });
  expect(ready).toEqual([503, 'Waiting for Temporal.']);

  temporal.restore();
  await deliver(created);
  expect(texts(await answer(supervisor))).toEqual(['Please fix it.']);
  expect(await seen(created.sessionId)).toEqual(answeredOnce);
});

test('while Temporal hangs, polls leave Postgres to the rest, and a refused webhook is swept up once it is back', async () => {
  const agents = await Promise.all(Array.from({ length: 24 }, () => doorsill.addAgent()));
  for (const { handle } of agents) await person.startTopic(handle, 'work', 'Begin.');
  temporal.stall();
  const polls = Promise.allSettled(agents.map((agent) => agent.takeTurn()));
  const refused = postCounted(doorsill, linear.sign(delegation('Never sent again.')));

  const inTransaction = `SELECT FROM pg_stat_activity WHERE datname = current_database() AND state = 'idle in transaction'`;
  const held = async () => (await doorsill.db.query(inTransaction)).rowCount;
  await expect.poll(held).toBeGreaterThanOrEqual(6);
  await doorsill.admin.listAgents();
  expect(await held()).toBeLessThan(10);
  expect(await refused).toMatchObject({ status: 503 });

  const before = program.log.length;
  temporal.restore();
  await polls;
  await expect.poll(() => program.log.slice(before).map(({ msg }) => msg)).toContain('Sweep ended');
  expect(texts(await answer(supervisor))).toHaveLength(1);
});

test('a first thought that reaches a finished session, and seems to fail, does not leave it open', async () => {
  const created = await finishedWithoutThought();

  const replay = { ...created, deliveryId: randomUUID() };
  await holding(doorsill.db, 'LOCK linear_agent_sessions', async () => {
    linear.fail({ kind: 'fail-after-write', operation: 'agentActivityCreate', times: 1 });
    await linear.deliver(replay);
    await expect.poll(() => linear.session(created.sessionId).status).toBe('active');
  });
  await expect.poll(() => linear.session(created.sessionId).status).toBe('complete');
});

test('a link that Linear took is not added again after a hand-off', async () => {
  const next = await doorsill.addAgent();
  linear.fail({ kind: 'fail-after-write', operation: 'agentSessionUpdate' });
  const created = delegation();
  await deliver(created);
  const { topic } = await nextTurn(supervisor);
  await expect.poll(() => linear.session(created.sessionId).externalUrls).toHaveLength(1);
  await person.handOff(topic.id, next.handle);
  await answer(next);
  linear.heal();
  expect(await seen(created.sessionId)).toMatchObject({ status: 'complete', links: 1 });
});

test('/metrics answers while Postgres does not', async () => {
  postgres.stall();
  expect(await doorsill.metric('process_resident_memory_bytes')).toBeGreaterThan(0);
});
