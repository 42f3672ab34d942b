import { spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import {
  appendFile,
  chmod,
  lstat,
  mkdir,
  mkdtemp,
  readFile,
  realpath,
  rm,
  stat,
  symlink,
  writeFile,
} from 'node:fs/promises';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { removeDataDir } from '../../src/local/data-dir.js';
import { startLocalPostgres } from '../../src/local/postgres.js';
import { identify, pidOf } from '../../src/local/process-identity.js';
import { query, serverIdentity } from './probes.js';
import { running, scratch } from './scratch.js';

test('Postgres is private, durable and Unicode-aware, whatever the environment says', async () => {
  const options = scratch();
  const env = { ...options.env, LC_ALL: 'POSIX', PGPORT: '1', PGDATA: '/nowhere', PGDATESTYLE: 'German' };
  const { url } = await running(startLocalPostgres({ ...options, env }));
  const settings = ['server_encoding', 'fsync', 'listen_addresses', 'unix_socket_directories', 'DateStyle'];
  expect(
    await query(url, `SELECT ARRAY[lower('ÉÖЖ'), ${settings.map((s) => `current_setting('${s}')`).join()}]`),
  ).toEqual([{ array: ['éöж', 'UTF8', 'on', '127.0.0.1', '', 'ISO, MDY'] }]);
  expect(await query(url, 'SELECT DISTINCT auth_method FROM pg_hba_file_rules')).toEqual([
    { auth_method: 'scram-sha-256' },
  ]);

  const { password, port } = new URL(url);
  expect(Number(port)).toBeLessThan(32_768);
  await expect(query(url.replace(password, 'wrong'), 'SELECT')).rejects.toThrow('password authentication failed');
  const passwordFile = await stat(join(options.dataDir, 'postgres', 'password'));
  expect(passwordFile.mode & 0o777).toBe(0o600);
  expect(passwordFile.uid).not.toBe(0);
  expect(options.reported.join() + (await readFile(join(options.dataDir, 'postgres.log'), 'utf8'))).not.toContain(
    password,
  );
  for (const directory of [options.root, options.dataDir]) expect((await stat(directory)).mode & 0o777).toBe(0o700);
});

test('data survives a restart, and deleting the data directory gives a fresh database', async () => {
  const options = scratch();
  const first = await running(startLocalPostgres(options));
  const firstHome = await realpath(join(options.dataDir, 'postgres'));
  onTestFinished(() => rm(firstHome, { recursive: true, force: true }));
  await query(first.url, 'CREATE TABLE kept AS SELECT 1 AS n');
  await first.stop();
  const second = await running(startLocalPostgres(options));
  expect(await query(second.url, 'TABLE kept')).toEqual([{ n: 1 }]);
  await second.stop();

  await rm(options.dataDir, { recursive: true });
  const fresh = await running(startLocalPostgres(options));
  await expect(query(fresh.url, 'TABLE kept')).rejects.toThrow('does not exist');
  await fresh.stop();
  const freshHome = await realpath(join(options.dataDir, 'postgres'));
  await removeDataDir(options.dataDir);
  expect(existsSync(freshHome)).toBe(false);
});

test('data stays in a data directory that Postgres can enter, and a failed start quotes the log', async () => {
  const options = scratch();
  // macOS closes each user's temporary directory to others, so this one is under /tmp.
  const dataDir = await mkdtemp('/tmp/doorsill-local-');
  onTestFinished(() => removeDataDir(dataDir));
  await chmod(dataDir, 0o755);
  await (await startLocalPostgres({ ...options, dataDir })).stop();
  expect((await lstat(join(dataDir, 'postgres'))).isDirectory()).toBe(true);

  await appendFile(join(dataDir, 'postgres/data/postgresql.conf'), 'no_such_setting = 1\n');
  await expect(startLocalPostgres({ ...options, dataDir })).rejects.toThrow(
    /Postgres did not start.*postgres\.log ends:[^]*no_such_setting/,
  );
});

test('data that has vanished is an error, not an empty database', async () => {
  const options = scratch();
  await mkdir(options.dataDir);
  await symlink(join(options.root, 'gone'), join(options.dataDir, 'postgres'));
  await expect(startLocalPostgres(options)).rejects.toThrow(
    /gone\/data\/PG_VERSION is missing\. Restore it, or delete/,
  );
});

test('a killed Postgres comes back at the same address, also while a backend is still busy', async () => {
  const options = scratch();
  const { url } = await running(startLocalPostgres(options));
  await query(url, 'CREATE TABLE kept AS SELECT 1 AS n');
  const spin = `DO $$ BEGIN WHILE clock_timestamp() < now() + '2s' LOOP END LOOP; END $$`;
  const busy = query(url, spin).catch(() => {});
  await expect.poll(() => query(url, `SELECT FROM pg_stat_activity WHERE query LIKE 'DO%'`)).toHaveLength(1);

  process.kill(pidOf(serverIdentity(options.dataDir, 'Postgres')), 'SIGKILL');
  await expect.poll(() => options.reported.at(-1)).toBe('Postgres is running again.');
  expect(options.reported.at(-2)).toMatch(/Postgres stopped unexpectedly \(SIGKILL\)/);
  expect(await query(url, 'TABLE kept')).toEqual([{ n: 1 }]);
  await busy;
});

test("a stranger that has inherited the last Postgres's pid is neither stopped nor in the way", async () => {
  const options = scratch();
  await (await startLocalPostgres(options)).stop();
  const pgData = await realpath(join(options.dataDir, 'postgres/data'));
  const { uid, gid } = await stat(pgData);
  // Postgres takes any process of its own uid for a live server.
  const stranger = spawn('sleep', ['90'], {
    cwd: '/',
    detached: true,
    ...(uid !== process.getuid?.() && { uid, gid }),
  });
  onTestFinished(() => void stranger.kill());
  await writeFile(join(options.dataDir, 'postgres.process'), `${stranger.pid}.before_the_reboot`);
  await writeFile(join(pgData, 'postmaster.pid'), `${stranger.pid}\n${pgData}\n`, { mode: 0o644 });

  const { url } = await running(startLocalPostgres(options));
  expect(await query(url, 'SELECT 1 AS n')).toEqual([{ n: 1 }]);
  expect(identify(Number(stranger.pid))).toBeDefined();
});
