import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { lockDataDir } from '../../src/local/data-dir.js';
import { keepRunning } from '../../src/local/keep-running.js';
import type { Server } from '../../src/local/launch.js';
import { claimPorts } from '../../src/local/port-claim.js';
import { pidOf } from '../../src/local/process-identity.js';
import { occupy, serverIdentity } from './probes.js';
import { running, type Scratch, scratch } from './scratch.js';

async function freePorts(): Promise<{ main: number }> {
  const claim = await claimPorts({ main: 0 }, { avoid: true });
  claim.release();
  return claim.ports;
}

// Other tests compete for the real servers' default ports, so these use a server with defaults of its own.
async function setUp(): Promise<{ options: Scratch; server: Server<'main'> }> {
  const options = scratch();
  await lockDataDir(options.dataDir);
  const script = `require('net').createServer().listen(process.argv[1], '127.0.0.1', () => console.log('bound'))`;
  const server: Server<'main'> = {
    name: 'Temporal',
    defaultPorts: await freePorts(),
    recover: async () => {},
    command: ({ main }) => ({ program: process.execPath, args: ['-e', script, String(main)], env: {} }),
    isReady: async (child) => /^bound$/m.test(await child.output()),
  };
  return { options, server };
}

test('a server gets its default port, also straight after a stop', async () => {
  const { options, server } = await setUp();
  await (await keepRunning(options, server)).stop();
  expect((await running(keepRunning(options, server))).ports).toEqual(server.defaultPorts);
});

test('a server that had to move keeps its new port, until its default is edited', async () => {
  const { options, server } = await setUp();
  await occupy(server.defaultPorts.main);
  const moved = await keepRunning(options, server);
  await moved.stop();
  expect(moved.ports.main).not.toBe(server.defaultPorts.main);
  expect(moved.ports.main).toBeLessThan(32_768);

  const again = await keepRunning(options, server);
  await again.stop();
  expect(again.ports).toEqual(moved.ports);

  const defaultPorts = await freePorts();
  expect((await running(keepRunning(options, { ...server, defaultPorts }))).ports).toEqual(defaultPorts);
});

test('a port that is taken between the check and the start is given up for another', async () => {
  const { options, server } = await setUp();
  let launches = 0;
  async function recover(): Promise<void> {
    if (++launches === 1) await occupy(server.defaultPorts.main);
  }
  const { ports } = await running(keepRunning(options, { ...server, recover }));
  expect(ports.main).not.toBe(server.defaultPorts.main);
  expect(await readFile(join(options.dataDir, 'temporal.log'), 'utf8')).toContain('address already in use');
});

test('a restart that fails is reported and tried again on the same port, until the server is stopped', async () => {
  const { options, server } = await setUp();
  let launches = 0;
  async function recover(): Promise<void> {
    if (++launches === 2) await occupy(server.defaultPorts.main);
  }
  const { stop } = await running(keepRunning(options, { ...server, recover }));
  process.kill(pidOf(serverIdentity(options.dataDir, 'Temporal')), 'SIGKILL');
  await expect.poll(() => options.reported.filter((line) => line.includes('did not start')).length).toBeGreaterThan(1);
  await expect(stop()).resolves.toBeUndefined();
});

test('a second data directory does not take the port of a server that is being restarted', async () => {
  const [{ options, server }, second] = [await setUp(), await setUp()];
  let launches = 0;
  let secondPort: number | undefined;
  async function recover(): Promise<void> {
    if (++launches === 2) secondPort = (await running(keepRunning(second.options, server))).ports.main;
  }
  await running(keepRunning(options, { ...server, recover }));
  process.kill(pidOf(serverIdentity(options.dataDir, 'Temporal')), 'SIGKILL');
  await expect.poll(() => options.reported.at(-1)).toBe('Temporal is running again.');
  expect(secondPort).not.toBe(server.defaultPorts.main);
});
