import { startServer } from '../server.js';
import { connect } from '../wiring/connections.js';
import { type ServerFlags, stopSignal, withSettings } from './lifetime.js';

export function serve(flags: ServerFlags): Promise<void> {
  const stopped = stopSignal();
  return withSettings(flags, async ({ config, log, teardown }) => {
    const url = await startServer(config, await connect(config, log, teardown), teardown);
    log.info({ url }, 'Doorsill is ready');
    await stopped;
  });
}
