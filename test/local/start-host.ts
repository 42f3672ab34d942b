import { type ChildProcess, fork } from 'node:child_process';
import { once } from 'node:events';
import { onTestFinished } from 'vitest';
import type { LocalOptions } from '../../src/local/local-service.js';

export interface Host {
  child: ChildProcess;
  exited: Promise<unknown>;
  nextMessage(): Promise<unknown>;
  /** Signals its whole process group, as a terminal does. */
  signal(signal: NodeJS.Signals): void;
  kill(): Promise<void>;
}

/** Runs `host.ts` in a process group of its own, and kills it when the test ends. */
export function startHost({ dataDir, cacheDir, env }: LocalOptions, mode: 'install' | 'lock' | 'servers'): Host {
  const child = fork(new URL('host.ts', import.meta.url), [dataDir, cacheDir, mode], {
    execArgv: ['--import', 'tsx'],
    detached: true,
    env,
  });
  const exited = once(child, 'exit');
  const signal = (name: NodeJS.Signals): void => void process.kill(-Number(child.pid), name);
  async function kill(): Promise<void> {
    if (child.exitCode === null && child.signalCode === null) signal('SIGKILL');
    await exited;
  }
  onTestFinished(kill);
  const nextMessage = (): Promise<unknown> =>
    Promise.race([
      once(child, 'message').then(([message]) => message),
      exited.then(() => Promise.reject(new Error('The host exited.'))),
    ]);
  return { child, exited, nextMessage, signal, kill };
}
