import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { OperatorError } from '../platform/operator-error.js';
import { serverEnvironment } from './child-environment.js';
import { condaInstallation } from './conda.js';
import { findPrograms, homebrewPrefixes, pathDirectories } from './find-programs.js';
import { install } from './install.js';
import type { LocalOptions } from './local-service.js';
import { type Account, reachableDirectory, SHARED_DIR } from './postgres-account.js';
import { postgresInstallCommand } from './postgres-install-command.js';
import { createProgramCache, programCache } from './program-cache.js';

export interface PostgresPrograms {
  binDir: string;
  major: number;
}

export interface PostgresNeed {
  account: Account | undefined;
  /** Existing data can be opened only by the major version that made it. */
  major?: number;
}

const OLDEST_MAJOR = 14;
const INSTALLED_MAJOR = 18;

/** The first Postgres that suits and that the account can run, installed first if there is none. */
export async function providePostgres(options: LocalOptions, need: PostgresNeed): Promise<PostgresPrograms> {
  const { env, cacheDir } = options;
  const directories = [
    ...pathDirectories(env),
    ...(await packagedDirectories(env)),
    ...(await versionsIn(programCache(cacheDir), /^postgresql-\d+$/)),
    ...(need.account ? await versionsIn(programCache(SHARED_DIR), /^postgresql-\d+$/) : []),
  ];
  const passedOver: string[] = [];
  for (const program of await findPrograms('postgres', directories)) {
    const found = await examine(dirname(program), need, env);
    if (typeof found !== 'string') return found;
    passedOver.push(found);
  }

  const wanted = need.major ? `Postgres ${need.major}, which the data in ${options.dataDir} needs,` : 'Postgres';
  const problem = `${wanted} is not installed${passedOver.length > 0 ? ` (${passedOver.join('; ')})` : ''}.`;
  const advice = `Set DATABASE_URL, or install it with: ${await postgresInstallCommand(env, need.major)}`;
  const major = need.major ?? INSTALLED_MAJOR;
  const conda = await condaInstallation(env, `postgresql=${major}`);
  if (!conda) throw new OperatorError(`${problem} ${advice}`);

  options.report(problem);
  const cache = await reachableDirectory(need.account, await createProgramCache(cacheDir), programCache(SHARED_DIR));
  const path = join(cache, `postgresql-${major}`);
  await install(options, { ...conda, path, program: 'bin/postgres', advice });
  const installed = await examine(join(path, 'bin'), need, env);
  if (typeof installed === 'string') throw new OperatorError(`${installed}. Delete ${path} to try again. ${advice}`);
  return installed;
}

/** The programs in a directory, or why they will not do. */
async function examine(binDir: string, need: PostgresNeed, env: NodeJS.ProcessEnv): Promise<PostgresPrograms | string> {
  const program = join(binDir, 'postgres');
  if (!existsSync(join(binDir, 'initdb'))) return `${program} has no initdb beside it`;
  try {
    const spawnOptions = { ...need.account, cwd: '/', env: serverEnvironment(env) };
    const { stdout } = await promisify(execFile)(program, ['--version'], spawnOptions);
    const major = Number(/\(PostgreSQL\) (\d+)/.exec(stdout)?.[1]);
    const suits = need.major ? major === need.major : major >= OLDEST_MAJOR;
    return suits ? { binDir, major } : `${program} is version ${major}`;
  } catch {
    return `${program} does not run${need.account ? ` as uid ${need.account.uid}` : ''}`;
  }
}

/** Debian and Homebrew both keep Postgres off PATH. */
async function packagedDirectories(env: NodeJS.ProcessEnv): Promise<string[]> {
  const homebrew = homebrewPrefixes(env).map((prefix) => versionsIn(join(prefix, 'opt'), /^postgresql(@\d+)?$/));
  return (await Promise.all([versionsIn('/usr/lib/postgresql', /^\d+$/), ...homebrew])).flat();
}

/** The `bin` of each installation in a directory, newest first. */
async function versionsIn(directory: string, names: RegExp): Promise<string[]> {
  const entries = await readdir(directory).catch(() => []);
  return entries
    .filter((name) => names.test(name))
    .sort((a, b) => b.localeCompare(a, 'en', { numeric: true }))
    .map((name) => join(directory, name, 'bin'));
}
