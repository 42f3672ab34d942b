import { rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Unavailable } from '../../src/platform/failures.js';
import { openSecret } from '../../src/platform/settings/secrets.js';
import { scratchFolder } from '../support/scratch-folder.js';

function secretFile(ttlMs: number) {
  const folder = scratchFolder();
  const file = join(folder, 'secret');
  const warnings: string[] = [];
  return { file, warnings, secret: openSecret({ name: 'KEY', file }, (warning) => warnings.push(warning), ttlMs) };
}

test('a rotated file serves once its TTL has passed', async () => {
  const { file, secret } = secretFile(10);
  await writeFile(file, 'old\n');
  expect(await secret.read()).toBe('old');

  await writeFile(file, 'new\n');
  await expect.poll(() => secret.read()).toBe('new');
});

test('within its TTL the file is not read again', async () => {
  const { file, secret } = secretFile(Infinity);
  await writeFile(file, 'old');
  await secret.read();

  await writeFile(file, 'new');
  expect(await secret.read()).toBe('old');
});

test.each([
  ['is removed', (file: string) => rm(file), 'ENOENT'],
  ['is emptied', (file: string) => writeFile(file, '\n'), 'the file is empty'],
])('when the file %s, the last good value serves, with a warning', async (_case, spoil, cause) => {
  const { file, secret, warnings } = secretFile(0);
  await writeFile(file, 'hunter2');
  await secret.read();

  await spoil(file);
  expect(await secret.read()).toBe('hunter2');
  expect(warnings).toEqual([`KEY_FILE could not be read (${cause}). Its last good value still serves.`]);
});

test('a file that was never readable is unavailable, and serves as soon as it appears', async () => {
  const { file, secret } = secretFile(Infinity);
  await expect(secret.read()).rejects.toThrow(Unavailable);

  await writeFile(file, 'late');
  expect(await secret.read()).toBe('late');
});
