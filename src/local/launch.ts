import { setTimeout as sleep } from 'node:timers/promises';
import { OperatorError } from '../platform/operator-error.js';
import type { Ports } from './ports.js';
import { type Command, type ServerName, type ServerProcess, serverFile, spawnServer } from './server-process.js';

/** What is particular to one server. */
export interface Server<Role extends string> {
  name: ServerName;
  defaultPorts: Ports<Role>;
  /** Clears away what an earlier process, now gone, left behind. Runs before every launch. */
  recover(): Promise<void>;
  command(ports: Ports<Role>): Command;
  /** Must learn from the process itself that the ports are its own: whatever answers there may be someone else's. */
  isReady(process: ServerProcess, ports: Ports<Role>): Promise<boolean>;
}

/** Another process took a port after we had seen it free. */
export class PortTakenError extends OperatorError {}

/** Long enough for Postgres to replay its log after a crash. */
const START_TIMEOUT_MS = 120_000;

/** Resolves when the server serves. When it rejects, nothing is left running. */
export async function launch<Role extends string>(
  dataDir: string,
  server: Server<Role>,
  ports: Ports<Role>,
  signal?: AbortSignal,
): Promise<ServerProcess> {
  const deadline = performance.now() + START_TIMEOUT_MS;
  for (;;) {
    await server.recover();
    const child = spawnServer(dataDir, server.name, server.command(ports));
    let outcome: string | undefined;
    try {
      while (!outcome && !(await server.isReady(child, ports))) {
        outcome = await Promise.race([child.ended, sleep(25, undefined, { signal })]);
        if (performance.now() > deadline) outcome ??= `not ready after ${START_TIMEOUT_MS / 1000} s`;
      }
    } catch (error) {
      await child.stop();
      throw error;
    }
    if (!outcome) return child;

    await child.stop();
    const output = await child.output();
    // The backends of a killed Postgres take a moment to notice, and no new one may start until they have.
    if (/shared memory block .* is still in use/.test(output) && performance.now() < deadline) {
      await sleep(250, undefined, { signal });
      continue;
    }
    const Failure = /address already in use/i.test(output) ? PortTakenError : OperatorError;
    throw new Failure(
      `${server.name} did not start (${outcome}). ${serverFile(dataDir, server.name, 'log')} ends:\n${ending(output)}`,
    );
  }
}

/** Leaves out the stack trace of a Go panic, which would push the reason out of view. */
function ending(output: string): string {
  return output
    .replace(/^goroutine \d+ [^]*/m, '')
    .trimEnd()
    .split('\n')
    .slice(-15)
    .join('\n');
}
