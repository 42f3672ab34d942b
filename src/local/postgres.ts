import { readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { serverEnvironment } from './child-environment.js';
import { createDataDir } from './data-dir.js';
import { ifMissing } from './error-code.js';
import { keepRunning } from './keep-running.js';
import type { LocalOptions } from './local-service.js';
import { LOOPBACK } from './ports.js';
import { isRoot, unprivilegedAccount } from './postgres-account.js';
import { createCluster, readCluster, SUPERUSER } from './postgres-cluster.js';
import { providePostgres } from './postgres-programs.js';
import { pidOf } from './process-identity.js';
import { recordedProcess } from './server-process.js';

/** Not 5432, so that a system Postgres can always start. */
const DEFAULT_PORT = 15_432;

/** Runs Postgres on loopback, on the data directory's database. Resolves, with a superuser's URL, when it takes queries. */
export async function startLocalPostgres(options: LocalOptions): Promise<{ url: string; stop(): Promise<void> }> {
  const { dataDir } = options;
  await createDataDir(dataDir);
  const existing = await readCluster(dataDir);
  const account = existing?.account ?? (isRoot() ? await unprivilegedAccount() : undefined);
  const programs = await providePostgres(options, { account, major: existing?.major });
  const { pgData, password } = existing ?? (await createCluster(options, programs, account));
  const pidFile = join(pgData, 'postmaster.pid');

  const { ports, stop } = await keepRunning(options, {
    name: 'Postgres',
    defaultPorts: { sql: DEFAULT_PORT },
    // Postgres will not start while a process has the pid in this file, be it a zombie or a stranger.
    async recover() {
      const previous = await recordedProcess(dataDir, 'Postgres');
      if (previous && (await readPidFile(pidFile)).pid === pidOf(previous)) await rm(pidFile, { force: true });
    },
    command: ({ sql }) => ({
      program: join(programs.binDir, 'postgres'),
      args: ['-D', pgData, '-h', LOOPBACK, '-p', String(sql), '-c', 'unix_socket_directories='],
      env: serverEnvironment(options.env),
      ...account,
    }),
    async isReady(child) {
      const { pid, status } = await readPidFile(pidFile);
      return pid === child.pid && status === 'ready';
    },
  });
  return { url: `postgres://${SUPERUSER}:${password}@${LOOPBACK}:${ports.sql}/postgres`, stop };
}

/** The two lines that `pg_ctl --wait` goes by. Unlike a connection, they cannot come from another server. */
async function readPidFile(path: string): Promise<{ pid: number; status: string | undefined }> {
  const lines = (await readFile(path, 'utf8').catch(ifMissing))?.split('\n') ?? [];
  return { pid: Number(lines[0]), status: lines[7]?.trim() };
}
