import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { readdir, rm, symlink } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { OperatorError } from '../platform/operator-error.js';
import { installerEnvironment } from './child-environment.js';
import type { LocalOptions } from './local-service.js';
import { type Lock, tryLock } from './process-lock.js';

export type InstallOptions = Omit<LocalOptions, 'dataDir'>;

export interface Installation {
  /** Where the finished installation appears. Its parent must exist. */
  path: string;
  /** The file in it that shows it is whole, such as `bin/temporal`. */
  program: string;
  /** For a person: what is being installed, and what to do if that fails. */
  description: string;
  advice: string;
  /** The command that fills a directory that does not exist yet. */
  command(prefix: string): string[];
}

/**
 * Conda's programs cannot be moved once installed, so each attempt gets a directory of its own, and `path` becomes
 * a link to it only when it has succeeded. An interrupted attempt is never mistaken for a finished one.
 */
export async function install(options: InstallOptions, installation: Installation): Promise<void> {
  const { path, program, description, advice } = installation;
  const lock = await waitForLock(join(dirname(path), 'lock'), options.report);
  try {
    if (existsSync(join(path, program))) return;
    await removeAttempts(path);
    options.report(`Installing ${description} into ${path}. This happens once.`);
    const prefix = `${path}.${randomUUID().slice(0, 8)}`;
    const { succeeded, ending } = await runInstaller(options, installation.command(prefix));
    if (!succeeded || !existsSync(join(prefix, program))) {
      await removeAttempts(path);
      throw new OperatorError(`Could not install ${description}. ${advice} The installer's output ends:\n${ending}`);
    }
    await symlink(basename(prefix), path);
    options.report(`Installed ${description}.`);
  } finally {
    await lock.release();
  }
}

/** One installer at a time, whatever it installs: they share a package cache. */
async function waitForLock(path: string, report: LocalOptions['report']): Promise<Lock> {
  let lock = await tryLock(path);
  if ('heldBy' in lock) report(`Waiting for another installation (pid ${lock.heldBy}) to finish.`);
  while ('heldBy' in lock) lock = await sleep(200).then(() => tryLock(path));
  return lock;
}

async function removeAttempts(path: string): Promise<void> {
  await rm(path, { recursive: true, force: true });
  const attempts = (await readdir(dirname(path))).filter((name) => name.startsWith(`${basename(path)}.`));
  // The installer of a killed Doorsill may still be writing to its attempt, which must not fail ours.
  await Promise.allSettled(attempts.map((name) => rm(join(dirname(path), name), { recursive: true })));
}

async function runInstaller(
  options: InstallOptions,
  command: string[],
): Promise<{ succeeded: boolean; ending: string }> {
  // Whatever our umask, Postgres's uid must be able to read what root installs.
  const child = spawn('/bin/sh', ['-c', 'umask 022 && exec "$@" 2>&1', 'sh', ...command], {
    env: installerEnvironment(options.env),
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  const lines: string[] = [];
  createInterface({ input: child.stdout }).on('line', (line) => {
    // Nobody has to activate or run anything, whatever the installer's parting advice says.
    if (!/\w/.test(line) || /activate |execute a single command|mamba run /.test(line)) return;
    lines.push(line);
    options.report(`  ${line.trim()}`);
  });
  await once(child, 'close');
  return { succeeded: child.exitCode === 0, ending: lines.slice(-10).join('\n') };
}
