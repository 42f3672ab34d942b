import { startAllInOne } from '../wiring/all-in-one.js';
import { type ServerFlags, stopSignal, withSettings } from './lifetime.js';

export function start(flags: ServerFlags): Promise<void> {
  const stopped = stopSignal();
  return withSettings(flags, async ({ config, log, teardown }) => {
    const { url, temporalUiUrl, link, ended } = await startAllInOne(config, log, teardown, (line) =>
      console.error(line),
    );
    log.info({ url, temporalUiUrl }, 'Doorsill is ready');

    const base = config.publicUrl ?? url;
    const linear = config.linear.enabled ? `${base}/webhooks` : 'off, as no Linear app is configured';
    const github = config.github.enabled ? `${base}/webhooks/github` : 'off, as no GitHub App is configured';
    console.error(
      `\nDoorsill         ${url}\nSign in, once    ${link}\nLinear webhooks  ${linear}\nGitHub webhooks  ${github}`,
    );
    console.error(`${temporalUiUrl ? `Temporal UI      ${temporalUiUrl}\n` : ''}Press Ctrl-C to stop.\n`);
    await Promise.race([stopped, ended]);
    log.info('Stopping');
  });
}
