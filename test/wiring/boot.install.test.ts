import { randomUUID } from 'node:crypto';
import { readdir } from 'node:fs/promises';
import { describe, expect, inject, test } from 'vitest';
import { packageFile } from '../../src/platform/package-file.js';
import { query } from '../local/probes.js';
import { closedPort } from '../support/closed-port.js';
import { asleep, holding, topicLock } from '../support/held-locks.js';
import type { Settings } from '../support/program.js';
import { longLease, nextTurn, turnScenes } from '../support/turn-scenes.js';
import { ownDeployment, sharedDeployment } from '../support/use-deployment.js';

const running = await sharedDeployment();

async function probe(url: string) {
  const response = await fetch(url);
  return { status: response.status, text: await response.text() };
}

describe('a bad setting stops the boot with its name and the fix', () => {
  const databaseUrl = new URL(running.settings.DATABASE_URL!);
  const withDatabase = (change: Partial<URL>) => ({
    DATABASE_URL: Object.assign(new URL(databaseUrl), change).href,
  });

  test.each<[string, string, () => Settings | Promise<Settings>, RegExp]>([
    ['start', 'a lease of no length', () => ({ DOORSILL_LEASE_SECONDS: '0' }), /^DOORSILL_LEASE_SECONDS must be/],
    ['start --public-url hunter2', 'that flag', () => ({}), /^DOORSILL_PUBLIC_URL must be/],
    ['start', 'a port in use', () => ({ DOORSILL_PORT: new URL(running.url).port }), /Change DOORSILL_PORT/],
    ['serve', 'no admin token', () => ({ DOORSILL_ADMIN_TOKEN: undefined }), /DOORSILL_ADMIN_TOKEN is not set/],
    ['migrate', 'no database', () => ({ DATABASE_URL: undefined }), /^DATABASE_URL is not set. Set it/],
    ['migrate', 'a wrong password', () => withDatabase({ password: 'hunter2' }), /correct DATABASE_URL/],
    ['migrate', 'Postgres down', async () => withDatabase({ host: await closedPort() }), /correct DATABASE_URL/],
    ['worker', 'Temporal down', async () => ({ TEMPORAL_ADDRESS: await closedPort() }), /correct TEMPORAL_ADDRESS/],
    ['worker', 'an unknown namespace', () => ({ TEMPORAL_NAMESPACE: randomUUID() }), /set TEMPORAL_NAMESPACE/],
  ])('"%s" with %s', async (commandLine, _fault, settings, message) => {
    const program = running.run(commandLine.split(' '), await settings());
    expect(await program.exited).toBe(1);
    expect(program.stderr).toMatch(message);
    expect(program.stderr).not.toMatch(/^\s+at /m);
    expect(program.output).not.toContain('hunter2');
  });
});

test('migrate can run three times at once and then again, and applies each migration once', async () => {
  const doorsill = await ownDeployment();
  const programs = [1, 2, 3].map(() => doorsill.run(['migrate']));
  expect(await Promise.all(programs.map(({ exited }) => exited))).toEqual([0, 0, 0]);
  expect(await doorsill.run(['migrate']).exited).toBe(0);

  const applied = doorsill.programs.flatMap(({ log }) => log.filter(({ msg }) => msg === 'Migrated'));
  expect(applied.map(({ migration }) => `${String(migration)}.sql`)).toEqual(await readdir(packageFile('migrations')));
});

test('--public-url overrides the variable in links', async () => {
  const doorsill = await ownDeployment();
  const program = doorsill.run(['start', '--public-url', 'https://flag.example.com/endpoint/']);
  doorsill.url = String((await program.logged('Doorsill is ready')).url);
  doorsill.linear.webhookUrl = `${doorsill.url}/webhooks`;
  await doorsill.addAgent();
  const { sessionId } = await turnScenes(doorsill).delegate('Work.');
  await expect
    .poll(() => doorsill.linear.session(sessionId).externalUrls)
    .toMatchObject([{ url: expect.stringMatching(/^https:\/\/flag\.example\.com\/endpoint\/channels\//) }]);
});

test('while Postgres refuses connections, /readyz and the API answer 503, and both recover', async () => {
  const agent = await running.addAgent();
  const { postgresUrl } = inject('services');
  const name = new URL(running.settings.DATABASE_URL!).pathname.slice(1);
  await query(postgresUrl, `ALTER DATABASE ${name} ALLOW_CONNECTIONS false`);
  await query(postgresUrl, `SELECT pg_terminate_backend(pid, 10000) FROM pg_stat_activity WHERE datname = '${name}'`);
  const down = {
    ready: await probe(`${running.url}/readyz`),
    health: await probe(`${running.url}/healthz`),
    poll: await agent.takeTurn().catch((error: unknown) => error),
  };
  await query(postgresUrl, `ALTER DATABASE ${name} ALLOW_CONNECTIONS true`);

  expect(await probe(`${running.url}/readyz`)).toMatchObject({ status: 200 });
  expect(await agent.takeTurn()).toBeUndefined();
  expect(down).toMatchObject({
    ready: { status: 503, text: expect.stringContaining('Postgres') },
    health: { status: 200 },
    poll: { status: 503 },
  });
});

test('SIGTERM ends long polls, lets a request in flight finish, and exits 0 with nothing lost', async () => {
  const doorsill = await ownDeployment(longLease);
  const { answersIn, delegate } = turnScenes(doorsill);
  const program = await doorsill.start();
  const agent = await doorsill.addAgent();
  const { sessionId } = await delegate('Work.');
  const turn = await nextTurn(agent);
  const poll = await asleep(doorsill.db, () => agent.takeTurn(300));

  const { completion } = await holding(doorsill.db, topicLock(turn.topic.id), async (blocked) => {
    const completion = agent.completeTurn(turn.id, 'Done.');
    await blocked(1);
    program.child.kill('SIGTERM');
    expect(await poll.answer).toBeUndefined();
    return { completion };
  });
  await completion;
  expect(await program.exited).toBe(0);

  const worker = await doorsill.start('worker');
  expect(await answersIn(sessionId, turn)).toEqual([{ type: 'response', body: 'Done.' }]);
  expect(await worker.stop()).toBe(0);
});
