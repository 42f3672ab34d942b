import { once } from 'node:events';
import { rename } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../platform/failures.js';
import { ifMissing } from './error-code.js';
import { launch, PortTakenError, type Server } from './launch.js';
import type { LocalOptions } from './local-service.js';
import { claimPorts, type PortClaim } from './port-claim.js';
import { type Ports, rememberedPorts, rememberPorts } from './ports.js';
import { type ServerProcess, serverFile, stopRecordedProcess } from './server-process.js';

const PORT_ATTEMPTS = 5;
const LONGEST_PAUSE_MS = 30_000;

/** Starts a server afresh, and starts it again on the same ports whenever it dies, until it is stopped. */
export async function keepRunning<Role extends string>(
  options: LocalOptions,
  server: Server<Role>,
): Promise<{ ports: Ports<Role>; stop: () => Promise<void> }> {
  const { dataDir, report } = options;
  if (await stopRecordedProcess(dataDir, server.name)) {
    report(`Stopped the ${server.name} that an earlier run left behind.`);
  }
  const log = serverFile(dataDir, server.name, 'log');
  await rename(log, `${log}.previous`).catch(ifMissing);

  const { child, claim } = await launchOnFreePorts(dataDir, server);
  const stopping = new AbortController();
  const stopped = restartUntilStopped(options, server, claim.ports, child, stopping.signal).finally(() =>
    claim.release(),
  );
  return {
    ports: claim.ports,
    stop() {
      stopping.abort();
      return stopped;
    },
  };
}

async function launchOnFreePorts<Role extends string>(
  dataDir: string,
  server: Server<Role>,
): Promise<{ child: ServerProcess; claim: PortClaim<Role> }> {
  const file = serverFile(dataDir, server.name, 'ports');
  const preferred = await rememberedPorts(file, server.defaultPorts);
  for (let attempt = 1; ; attempt++) {
    const claim = await claimPorts(preferred, { avoid: attempt > 1 });
    try {
      await rememberPorts(file, server.defaultPorts, claim.ports);
      return { child: await launch(dataDir, server, claim.ports), claim };
    } catch (error) {
      claim.release();
      if (!(error instanceof PortTakenError) || attempt === PORT_ATTEMPTS) throw error;
    }
  }
}

async function restartUntilStopped<Role extends string>(
  { dataDir, report }: LocalOptions,
  server: Server<Role>,
  ports: Ports<Role>,
  child: ServerProcess,
  signal: AbortSignal,
): Promise<void> {
  const stopRequested = once(signal, 'abort');
  for (;;) {
    await Promise.race([child.ended, stopRequested]);
    if (signal.aborted) return child.stop();
    const log = serverFile(dataDir, server.name, 'log');
    report(`${server.name} stopped unexpectedly (${await child.ended}); see ${log}. Starting it again.`);

    for (let pause = 500; !signal.aborted; pause = Math.min(pause * 2, LONGEST_PAUSE_MS)) {
      try {
        child = await launch(dataDir, server, ports, signal);
        report(`${server.name} is running again.`);
        break;
      } catch (error) {
        if (!signal.aborted) report(messageOf(error));
        await sleep(pause, undefined, { signal }).catch(() => {});
      }
    }
  }
}
