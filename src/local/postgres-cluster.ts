import { execFile } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { chown, lstat, mkdtemp, readFile, readlink, rename, rm, stat, symlink, writeFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { OperatorError } from '../platform/operator-error.js';
import { serverEnvironment } from './child-environment.js';
import { hasCode, ifMissing } from './error-code.js';
import type { LocalOptions } from './local-service.js';
import { type Account, canEnter, isRoot, reachableDirectory, SHARED_DIR } from './postgres-account.js';
import type { PostgresPrograms } from './postgres-programs.js';

export const SUPERUSER = 'doorsill';

/** Postgres's files. They are in `<data dir>/postgres`, which is a link when they have to live elsewhere. */
export interface Cluster {
  pgData: string;
  major: number;
  password: string;
  account: Account | undefined;
}

/** The data directory's cluster, or `undefined` if it never had one. Data that has gone is never quietly replaced. */
export async function readCluster(dataDir: string): Promise<Cluster | undefined> {
  const entry = join(dataDir, 'postgres');
  const kind = await lstat(entry).catch(ifMissing);
  if (!kind) return undefined;
  const home = kind.isSymbolicLink() ? resolve(dataDir, await readlink(entry)) : entry;
  const pgData = join(home, 'data');
  const read = (file: string): Promise<string> =>
    readFile(file, 'utf8').catch((cause: unknown) => {
      const problem = hasCode(cause, 'EACCES')
        ? 'belongs to another user. Run Doorsill as the user who made it, or set DOORSILL_DATA_DIR'
        : `is missing. Restore it, or delete ${dataDir} to start again with an empty database`;
      throw new OperatorError(`The Postgres data of ${dataDir} cannot be opened: ${file} ${problem}.`, { cause });
    });
  const major = Number.parseInt(await read(join(pgData, 'PG_VERSION')), 10);
  const password = (await read(join(home, 'password'))).trim();
  if (!isRoot()) return { pgData, major, password, account: undefined };

  const { uid, gid } = await stat(pgData);
  if (uid === 0) throw new OperatorError(`Postgres cannot use data that root owns. Run: chown -R nobody: ${home}`);
  if (!(await canEnter({ uid, gid }, pgData))) {
    throw new OperatorError(
      `Postgres runs as uid ${uid}, which can no longer enter ${home}. ` +
        `Move that directory to where it can, and make ${entry} a symbolic link to it.`,
    );
  }
  return { pgData, major, password, account: { uid, gid } };
}

/** Builds the cluster aside and publishes it in one step, so that an interrupted `initdb` leaves no half of one. */
export async function createCluster(
  { dataDir, env, report }: LocalOptions,
  { binDir, major }: PostgresPrograms,
  account: Account | undefined,
): Promise<Cluster> {
  const parent = await reachableDirectory(account, dataDir, SHARED_DIR);
  const home = await mkdtemp(join(parent, 'postgres-'));
  const entry = join(dataDir, 'postgres');
  const password = randomBytes(24).toString('hex');
  try {
    const passwordFile = join(home, 'password');
    await writeFile(passwordFile, `${password}\n`, { mode: 0o600, flush: true });
    if (parent !== dataDir) await writeFile(join(home, 'made-for'), `${dataDir}\n`);
    if (account) for (const path of [passwordFile, home]) await chown(path, account.uid, account.gid);
    const args = ['-D', join(home, 'data'), '-U', SUPERUSER, '--auth=scram-sha-256', `--pwfile=${passwordFile}`];
    await promisify(execFile)(join(binDir, 'initdb'), [...args, ...localeArguments(major)], {
      ...account,
      cwd: '/',
      env: serverEnvironment(env),
    });
    await (parent === dataDir ? rename(home, entry) : symlink(home, entry));
  } catch (cause) {
    await rm(home, { recursive: true, force: true });
    throw new OperatorError(`Could not create a Postgres database in ${parent}. ${String(cause)}`, { cause });
  }
  if (parent !== dataDir) report(`Postgres's account cannot enter ${dataDir}, so its data is in ${home}.`);
  return { pgData: join(parent === dataDir ? entry : home, 'data'), major, password, account };
}

/** Follows only a link of our own making, not one that a person pointed at a disk of theirs. */
export async function removeClusterKeptElsewhere(dataDir: string): Promise<void> {
  const home = await readlink(join(dataDir, 'postgres')).catch(() => '');
  if (dirname(home) === SHARED_DIR && /\/postgres-\w+$/.test(home)) await rm(home, { recursive: true, force: true });
}

/** UTF-8 with Unicode case folding, and byte order, which no upgrade of the C library can change under an index. */
function localeArguments(major: number): string[] {
  const folding =
    major >= 17
      ? ['--locale-provider=builtin', '--builtin-locale=C.UTF-8']
      : [`--lc-ctype=${process.platform === 'darwin' ? 'en_US.UTF-8' : 'C.UTF-8'}`];
  return ['--encoding=UTF8', '--locale=C', ...folding];
}
