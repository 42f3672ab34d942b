import type { Logger } from 'pino';
import { createLog } from '../platform/log.js';
import { type Config, givenSettings, loadConfig } from '../platform/settings/config.js';
import { Teardown } from '../platform/teardown.js';

export interface ServerFlags {
  publicUrl?: string;
}

export interface Lifetime {
  config: Config;
  log: Logger;
  teardown: Teardown;
}

/** Reads the settings and runs `work`. However that ends, all that it started is stopped. */
export async function withSettings(
  { publicUrl }: ServerFlags,
  work: (lifetime: Lifetime) => Promise<void>,
): Promise<void> {
  const config = loadConfig({ ...givenSettings(), ...(publicUrl && { DOORSILL_PUBLIC_URL: publicUrl }) });
  const log = createLog(config.logLevel);
  const teardown = new Teardown((err) => log.error({ err }, 'Could not stop cleanly'));
  try {
    await work({ config, log, teardown });
  } finally {
    await teardown.run();
  }
}

/**
 * Call it before starting anything, so that an early Ctrl-C leaves nothing behind. The handlers stay:
 * under npm one Ctrl-C arrives twice.
 */
export function stopSignal(): Promise<void> {
  return new Promise((resolve) => {
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => resolve());
  });
}
