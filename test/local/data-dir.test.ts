import { existsSync } from 'node:fs';
import { chmod, mkdir, stat, symlink, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { lockDataDir, removeDataDir } from '../../src/local/data-dir.js';
import { OperatorError } from '../../src/platform/operator-error.js';
import { scratch } from './scratch.js';
import { startHost } from './start-host.js';

test('a new data directory is private, and an existing one keeps its permissions', async () => {
  const { dataDir } = scratch();
  await (await lockDataDir(dataDir)).release();
  expect((await stat(dataDir)).mode & 0o777).toBe(0o700);
  await chmod(dataDir, 0o750);
  await lockDataDir(dataDir);
  expect((await stat(dataDir)).mode & 0o777).toBe(0o750);
});

test('a directory in use is refused with the pid and the fix, and taken over once its holder is killed', async () => {
  const options = scratch();
  const host = startHost(options, 'lock');
  await host.nextMessage();
  const refusal = new RegExp(`pid ${host.child.pid}\\b.*DOORSILL_DATA_DIR`);
  await expect(lockDataDir(options.dataDir)).rejects.toThrow(refusal);
  await expect(removeDataDir(options.dataDir)).rejects.toThrow(refusal);
  await host.kill();
  await expect(lockDataDir(options.dataDir)).resolves.toBeDefined();
});

test('of twenty taking over a lock whose pid now belongs to another process, one wins', async () => {
  const { dataDir } = scratch();
  await mkdir(join(dataDir, 'lock'), { recursive: true });
  await writeFile(join(dataDir, 'lock', `${process.pid}.before_the_reboot`), '');
  const results = await Promise.allSettled(Array.from({ length: 20 }, () => lockDataDir(dataDir)));
  const refusals = results.flatMap((result) => (result.status === 'rejected' ? [result.reason] : []));
  expect(refusals).toEqual(Array.from({ length: 19 }, () => expect.any(OperatorError)));
});

test("releasing twice does not release the next holder's lock", async () => {
  const { dataDir } = scratch();
  const first = await lockDataDir(dataDir);
  await first.release();
  await lockDataDir(dataDir);
  await first.release();
  await expect(lockDataDir(dataDir)).rejects.toThrow(OperatorError);
});

test('a data directory that cannot be created names the setting to change', async () => {
  const { root } = scratch();
  await writeFile(join(root, 'file'), '');
  await expect(lockDataDir(join(root, 'file', 'data'))).rejects.toThrow(/Cannot keep data in .*DOORSILL_DATA_DIR/);
});

test('removing a data directory leaves alone a disk that a person linked Postgres to', async () => {
  const { root, dataDir } = scratch();
  const lock = await lockDataDir(dataDir);
  await mkdir(join(root, 'postgres-disk'));
  await symlink(join(root, 'postgres-disk'), join(dataDir, 'postgres'));
  await removeDataDir(dataDir);
  await lock.release();
  expect([existsSync(dataDir), existsSync(join(root, 'postgres-disk'))]).toEqual([false, true]);
});
