import { existsSync } from 'node:fs';
import { mkdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Connection } from '@temporalio/client';
import { packageFile } from '../platform/package-file.js';
import { serverEnvironment } from './child-environment.js';
import { createDataDir } from './data-dir.js';
import { keepRunning } from './keep-running.js';
import type { LocalOptions } from './local-service.js';
import { LOOPBACK } from './ports.js';
import { provideTemporal } from './temporal-program.js';
import { readTemporalSettings } from './temporal-settings.js';

/** Runs Temporal and its UI as `temporal-dev.yaml` says. Resolves when the `default` namespace serves. */
export async function startLocalTemporal(
  options: LocalOptions,
): Promise<{ address: string; uiUrl: string; stop(): Promise<void> }> {
  await createDataDir(options.dataDir);
  const settings = await readTemporalSettings(packageFile('temporal-dev.yaml'));
  const program = await provideTemporal(options);
  const home = join(options.dataDir, 'temporal');
  const database = join(home, 'temporal.db');
  const neverServed = join(options.dataDir, 'temporal.never-served');

  const { ports, stop } = await keepRunning(options, {
    name: 'Temporal',
    defaultPorts: settings.ports,
    // The server sets up its schema only in a file that does not exist, so a first start cut short would be for good.
    async recover() {
      if (existsSync(neverServed)) await rm(home, { recursive: true, force: true });
      else if (!existsSync(database)) await writeFile(neverServed, '');
      await mkdir(home, { recursive: true, mode: 0o700 });
    },
    command: ({ grpc, ui }) => ({
      program,
      args: ['server', 'start-dev', ...settings.args, `--db-filename=${database}`, `--port=${grpc}`, `--ui-port=${ui}`],
      env: serverEnvironment(options.env),
    }),
    async isReady(child, { grpc }) {
      // It prints its address only once it has bound it.
      const bound = new RegExp(`Server: +\\S+:${grpc}$`, 'm').test(await child.output());
      if (!bound || !(await serves(`${LOOPBACK}:${grpc}`))) return false;
      await rm(neverServed, { force: true });
      return true;
    },
  });
  return { address: `${LOOPBACK}:${ports.grpc}`, uiUrl: `http://${LOOPBACK}:${ports.ui}`, stop };
}

async function serves(address: string): Promise<boolean> {
  const connection = Connection.lazy({ address, channelArgs: { 'grpc.enable_http_proxy': 0 } });
  try {
    await connection.withDeadline(Date.now() + 2000, () =>
      connection.workflowService.describeNamespace({ namespace: 'default' }),
    );
    return true;
  } catch {
    return false;
  } finally {
    await connection.close();
  }
}
