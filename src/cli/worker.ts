import { connect } from '../wiring/connections.js';
import { startWorker } from '../worker.js';
import { type ServerFlags, stopSignal, withSettings } from './lifetime.js';

export function worker(flags: ServerFlags): Promise<void> {
  const stopped = stopSignal();
  return withSettings(flags, async ({ config, log, teardown }) => {
    const connections = await connect(config, log, teardown);
    const { ended } = await startWorker(config, connections, teardown);
    const probesUrl =
      config.workerPort === undefined
        ? undefined
        : await (await import('../server.js')).startProbes(config, config.workerPort, connections, teardown);
    log.info({ probesUrl }, 'Doorsill is ready');
    await Promise.race([stopped, ended]);
  });
}
