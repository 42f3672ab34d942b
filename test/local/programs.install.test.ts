import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { mkdir, readdir, readFile, symlink, writeFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { providePostgres } from '../../src/local/postgres-programs.js';
import { provideTemporal } from '../../src/local/temporal-program.js';
import { bareMachine, type Scratch, writeScript } from './scratch.js';
import { startHost } from './start-host.js';

// No real Postgres has this version, so whatever this machine has installed is passed over.
const POSTGRES_99 = { account: undefined, major: 99 };

function fakePostgres(binDir: string, major: number): string {
  writeScript(join(binDir, 'initdb'), '');
  writeScript(join(binDir, 'postgres'), `echo 'postgres (PostgreSQL) ${major}.1'`);
  return binDir;
}

/** Copies `<root>/package` to the prefix and notes how it was called, then runs `ending`. */
function fakeInstaller({ root }: Scratch, name: string, ending = ''): void {
  writeScript(join(root, 'package/bin/temporal'), '');
  fakePostgres(join(root, 'package/bin'), 99);
  const body = `echo "$*" >> '${root}/calls'; env > '${root}/env'; cp -R '${root}/package' "$4"; echo Linking >&2`;
  writeScript(join(root, 'bin', name), `${body}\n${ending}`);
}

async function calls({ root }: Scratch): Promise<string[]> {
  return (await readFile(join(root, 'calls'), 'utf8')).trim().split('\n');
}

test('a link on PATH leads to the rest of Postgres, and Homebrew is searched for the version needed', async () => {
  const options = bareMachine();
  const linked = fakePostgres(join(options.root, 'elsewhere'), 98);
  await mkdir(join(options.root, 'bin'));
  await symlink(join(linked, 'postgres'), join(options.root, 'bin/postgres'));
  const brewed = fakePostgres(join(options.root, 'opt/postgresql@99/bin'), 99);
  expect(await providePostgres(options, { account: undefined })).toEqual({ binDir: linked, major: 98 });
  expect(await providePostgres(options, POSTGRES_99)).toEqual({ binDir: brewed, major: 99 });
});

test('with no installer, a missing Postgres is explained along with the command that installs it', async () => {
  const options = bareMachine();
  fakePostgres(join(options.root, 'bin'), 98);
  await expect(providePostgres(options, POSTGRES_99)).rejects.toThrow(
    /^Postgres 99, which the data in .* needs, is not installed \(.*is version 98.*install it with: .* postgresql/,
  );
});

test.each(['micromamba', 'mamba', 'conda'])('%s installs the version needed, once, from conda-forge', async (name) => {
  const options = bareMachine();
  fakeInstaller(options, name);
  expect(await providePostgres(options, POSTGRES_99)).toMatchObject({ major: 99 });
  await providePostgres(options, POSTGRES_99);
  expect(await calls(options)).toEqual([expect.stringMatching(/ --override-channels -c conda-forge postgresql=99$/)]);
  expect(options.reported).toContain('  Linking');
});

test('an installer gets the way to the network and no secrets', async () => {
  const options = bareMachine();
  fakeInstaller(options, 'micromamba');
  const env = { ...options.env, https_proxy: 'kept', SSL_CERT_FILE: 'kept', LINEAR_CLIENT_SECRET: 'hush' };
  await provideTemporal({ ...options, env });
  const seen = await readFile(join(options.root, 'env'), 'utf8');
  expect(seen.match(/=kept/g)).toHaveLength(2);
  expect(seen).not.toContain('hush');
});

test('a failed installation quotes the installer and leaves nothing behind', async () => {
  const options = bareMachine();
  fakeInstaller(options, 'micromamba', 'echo No space left; exit 1');
  await expect(provideTemporal(options)).rejects.toThrow(/Could not install .*TEMPORAL_ADDRESS[^]*No space left/);
  expect(await readdir(join(options.cacheDir, 'programs'))).toEqual(['lock']);
});

test('an installation that was killed is done again', async () => {
  const options = bareMachine();
  fakeInstaller(options, 'micromamba', `touch '${options.root}/half'; sleep 90`);
  const host = startHost(options, 'install');
  await expect.poll(() => existsSync(join(options.root, 'half'))).toBe(true);
  await host.kill();
  fakeInstaller(options, 'micromamba');
  expect(existsSync(await provideTemporal(options))).toBe(true);
  expect(await calls(options)).toHaveLength(2);
});

test('two processes that need a program at once share one installation', async () => {
  const options = bareMachine();
  fakeInstaller(options, 'micromamba', `until [ -e '${options.root}/go' ]; do sleep 0.05; done`);
  const first = startHost(options, 'install').nextMessage();
  await expect.poll(() => calls(options)).toHaveLength(1);
  const second = provideTemporal(options);
  await expect.poll(() => options.reported.join()).toContain('Waiting for another installation');
  await writeFile(join(options.root, 'go'), '');
  expect(await second).toBe(await first);
  expect(await calls(options)).toHaveLength(1);
});

test("with no installer Temporal comes through its SDK's download, whose failure names the other ways", async () => {
  let asked = 0;
  const proxy = createServer().on('connect', (_request, socket) => {
    asked++;
    socket.end('HTTP/1.1 403 Forbidden\r\n\r\n');
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void proxy.close());
  const options = bareMachine();
  const env = { ...options.env, HTTPS_PROXY: `http://127.0.0.1:${(proxy.address() as AddressInfo).port}` };
  await expect(provideTemporal({ ...options, env })).rejects.toThrow(/SDK's download.*on PATH.*TEMPORAL_ADDRESS/);
  expect(asked).toBeGreaterThan(0);
});
