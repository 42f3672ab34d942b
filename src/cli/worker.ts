import { connect } from '../connections.js';
import { startWorker } from '../worker.js';
import { type ServerFlags, stopSignal, withSettings } from './lifetime.js';

export function worker(flags: ServerFlags): Promise<void> {
  const stopped = stopSignal();
  return withSettings(flags, async ({ config, log, teardown }) => {
    const { ended } = await startWorker(config, await connect(config, log, teardown), teardown);
    log.info('Doorsill is ready');
    await Promise.race([stopped, ended]);
  });
}
