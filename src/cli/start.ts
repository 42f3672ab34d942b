import { startAllInOne } from '../all-in-one.js';
import { type ServerFlags, stopSignal, withSettings } from './lifetime.js';

export function start(flags: ServerFlags): Promise<void> {
  const stopped = stopSignal();
  return withSettings(flags, async ({ config, log, teardown }) => {
    const { url, temporalUiUrl, ended } = await startAllInOne(config, log, teardown, (line) => console.error(line));
    log.info({ url, temporalUiUrl }, 'Doorsill is ready');

    const webhooks = config.linear.enabled ? `${config.publicUrl}/webhooks` : 'off, as no Linear app is configured';
    console.error(`\nDoorsill         ${url}\nLinear webhooks  ${webhooks}`);
    console.error(`${temporalUiUrl ? `Temporal UI      ${temporalUiUrl}\n` : ''}Press Ctrl-C to stop.\n`);
    await Promise.race([stopped, ended]);
    log.info('Stopping');
  });
}
