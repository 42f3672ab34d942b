import { expect, test } from 'vitest';
import { z } from 'zod';
import { lockDataDir, removeDataDir } from '../../src/local/data-dir.js';
import type { LocalOptions } from '../../src/local/local-service.js';
import { startLocalPostgres } from '../../src/local/postgres.js';
import { isRunning, pidOf } from '../../src/local/process-identity.js';
import { startLocalTemporal } from '../../src/local/temporal.js';
import { query, serverIdentity, startWorkflow, workflowStatus } from './probes.js';
import { running, scratch } from './scratch.js';
import { type Host, startHost } from './start-host.js';

interface Addresses {
  url: string;
  address: string;
}

async function startBoth(options: LocalOptions): Promise<Addresses> {
  await lockDataDir(options.dataDir);
  const [{ url }, { address }] = await Promise.all([
    running(startLocalPostgres(options)),
    running(startLocalTemporal(options)),
  ]);
  return { url, address };
}

async function startInHost(options: LocalOptions): Promise<Addresses & { host: Host; servers: string[] }> {
  const host = startHost(options, 'servers');
  const addresses = z.object({ url: z.string(), address: z.string() }).parse(await host.nextMessage());
  const servers = [serverIdentity(options.dataDir, 'Postgres'), serverIdentity(options.dataDir, 'Temporal')];
  return { ...addresses, host, servers };
}

/** Fails if it has been done to either server before. */
async function store({ url, address }: Addresses): Promise<void> {
  await query(url, 'CREATE TABLE kept AS SELECT 1 AS n');
  await startWorkflow(address, 'kept');
}

async function stored({ url, address }: Addresses): Promise<unknown[]> {
  return [...(await query(url, 'TABLE kept')), await workflowStatus(address, 'kept')];
}

test('Ctrl-C leaves both servers serving until Doorsill stops them, and then they are gone', async () => {
  const { host, servers, ...addresses } = await startInHost(scratch());
  host.signal('SIGINT');
  expect(await host.nextMessage()).toBe('draining');
  await store(addresses);
  expect(servers.map(isRunning)).toEqual([true, true]);
  host.child.send('drained');
  await host.exited;
  expect(servers.map(isRunning)).toEqual([false, false]);
});

test('after kill -9 the next start replaces the orphans and keeps the data', async () => {
  const options = scratch();
  const { host, servers, ...addresses } = await startInHost(options);
  await store(addresses);
  await host.kill();
  expect(servers.map(isRunning)).toEqual([true, true]);
  expect(await stored(await startBoth(options))).toEqual([{ n: 1 }, 'RUNNING']);
  expect(servers.map(isRunning)).toEqual([false, false]);
});

test('after kill -9 of the servers too, the next start keeps the data', async () => {
  const options = scratch();
  const { host, servers, ...addresses } = await startInHost(options);
  await store(addresses);
  await host.kill();
  for (const server of servers) process.kill(pidOf(server), 'SIGKILL');
  expect(await stored(await startBoth(options))).toEqual([{ n: 1 }, 'RUNNING']);
});

test('removing a data directory stops its orphans', async () => {
  const options = scratch();
  const { host, servers } = await startInHost(options);
  await host.kill();
  await removeDataDir(options.dataDir);
  expect(servers.map(isRunning)).toEqual([false, false]);
});

test('two data directories started at once get a Postgres and a Temporal each', async () => {
  for (const addresses of await Promise.all([startBoth(scratch()), startBoth(scratch())])) {
    await store(addresses);
    expect(await stored(addresses)).toEqual([{ n: 1 }, 'RUNNING']);
  }
});
