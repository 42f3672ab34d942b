import { spawn } from 'node:child_process';
import { closeSync, createReadStream, fstatSync, openSync, writeFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { ifMissing } from './error-code.js';
import { identify, isRunning, pidOf } from './process-identity.js';

export type ServerName = 'Postgres' | 'Temporal';

export interface Command {
  program: string;
  args: string[];
  env: NodeJS.ProcessEnv;
  uid?: number;
  gid?: number;
}

export interface ServerProcess {
  pid: number | undefined;
  /** Says how it ended, once it has. */
  ended: Promise<string>;
  /** What this process, and no earlier one, has written to the log. */
  output(): Promise<string>;
  stop(): Promise<void>;
}

const GRACE_MS = 10_000;

export function serverFile(dataDir: string, name: ServerName, extension: 'log' | 'process' | 'ports'): string {
  return join(dataDir, `${name.toLowerCase()}.${extension}`);
}

/** Starts a server in a session of its own, where Ctrl-C does not reach it: the worker has to drain first. */
export function spawnServer(dataDir: string, name: ServerName, { program, args, ...rest }: Command): ServerProcess {
  const logFile = serverFile(dataDir, name, 'log');
  const log = openSync(logFile, 'a', 0o600);
  const start = fstatSync(log).size;
  // Our own working directory may be closed to the server's uid.
  const child = spawn(program, args, { ...rest, cwd: '/', detached: true, stdio: ['ignore', log, log] });
  closeSync(log);

  // Recorded in the same tick as the spawn, so that the next start can find it whenever we are killed.
  const identity = child.pid === undefined ? undefined : identify(child.pid);
  if (identity) writeFileSync(serverFile(dataDir, name, 'process'), identity, { mode: 0o600 });

  const interrupt = (): boolean => child.kill('SIGINT');
  process.once('exit', interrupt);
  const ended = new Promise<string>((resolve) => {
    child.on('error', (error) => resolve(error.message));
    child.once('exit', (code, signal) => resolve(signal ?? `exit code ${code}`));
  }).finally(() => process.off('exit', interrupt));

  return {
    pid: child.pid,
    ended,
    output: async () => (await text(createReadStream(logFile, { start })).catch(ifMissing)) ?? '',
    async stop() {
      if (identity) await terminate(identity);
      await ended;
    },
  };
}

/** The identity of the server last started from this directory, running or not. */
export function recordedProcess(dataDir: string, name: ServerName): Promise<string | undefined> {
  return readFile(serverFile(dataDir, name, 'process'), 'utf8').catch(ifMissing);
}

/** Stops a server that outlived its Doorsill, and says whether there was one. A stranger with its pid is left alone. */
export async function stopRecordedProcess(dataDir: string, name: ServerName): Promise<boolean> {
  const identity = await recordedProcess(dataDir, name);
  if (!identity || !isRunning(identity)) return false;
  await terminate(identity);
  return true;
}

/** To both servers SIGINT means "shut down cleanly, without waiting for clients" and SIGQUIT means "now". */
async function terminate(identity: string): Promise<void> {
  for (const signal of ['SIGINT', 'SIGQUIT', 'SIGKILL']) {
    if (!isRunning(identity)) return;
    try {
      // The whole group, in case the program is a wrapper script.
      process.kill(-pidOf(identity), signal);
    } catch (error) {
      ifMissing(error);
    }
    const deadline = performance.now() + GRACE_MS;
    while (isRunning(identity) && performance.now() < deadline) await sleep(20);
  }
}
