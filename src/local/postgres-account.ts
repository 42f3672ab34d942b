import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { chmod, mkdir } from 'node:fs/promises';
import { dirname } from 'node:path';
import { promisify } from 'node:util';
import { OperatorError } from '../platform/operator-error.js';

const run = promisify(execFile);

/** Whom Postgres runs as, when that cannot be ourselves: it refuses to run as root. */
export interface Account {
  uid: number;
  gid: number;
}

/** Holds the data and programs that root would otherwise keep where Postgres's account cannot go. */
export const SHARED_DIR = '/var/lib/doorsill';

export function isRoot(): boolean {
  return process.getuid?.() === 0;
}

/** The account for a new database. `initdb` insists on one with a name. */
export async function unprivilegedAccount(): Promise<Account> {
  for (const name of ['postgres', '_postgres', 'nobody']) {
    const { stdout } = await run('/usr/bin/id', [name], { env: {} }).catch(() => ({ stdout: '' }));
    const ids = /^uid=(\d+).*? gid=(\d+)/.exec(stdout);
    if (ids) return { uid: Number(ids[1]), gid: Number(ids[2]) };
  }
  throw new OperatorError(
    'Postgres cannot run as root, and there is no "postgres" or "nobody" account. Add one: useradd --system postgres',
  );
}

/** Asks by trying, which takes every parent directory, link and access list into account. */
export function canEnter(account: Account, directory: string): Promise<boolean> {
  return run('/bin/sh', ['-c', 'cd "$1"', 'sh', directory], { ...account, cwd: '/', env: {} }).then(
    () => true,
    () => false,
  );
}

/** `preferred` if the account can enter it. Otherwise `fallback`, which is created if need be. */
export async function reachableDirectory(
  account: Account | undefined,
  preferred: string,
  fallback: string,
): Promise<string> {
  if (!account || (await canEnter(account, preferred))) return preferred;
  const refusal = (reason: string): OperatorError =>
    new OperatorError(
      `Postgres runs as uid ${account.uid}, which cannot enter ${preferred}, and ${fallback} ${reason}. ` +
        'Let it enter one of them, run Doorsill as an ordinary user, or set DATABASE_URL.',
    );
  await createOpenDirectory(fallback).catch((error: unknown) => {
    throw refusal(`cannot be created (${String(error)})`);
  });
  if (!(await canEnter(account, fallback))) throw refusal('is closed to it too');
  return fallback;
}

/** Undoes the umask, but only for the directories that it creates itself. */
async function createOpenDirectory(directory: string): Promise<void> {
  if (!existsSync(dirname(directory))) await createOpenDirectory(dirname(directory));
  if (await mkdir(directory, { recursive: true })) await chmod(directory, 0o755);
}
