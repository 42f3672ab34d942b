import { mkdtemp } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { removeDataDir } from '../../src/local/data-dir.js';
import { startLocalPostgres } from '../../src/local/postgres.js';
import { startLocalTemporal } from '../../src/local/temporal.js';
import { loadConfig } from '../../src/platform/settings/config.js';

export interface Services {
  postgresUrl: string;
  temporalAddress: string;
}

/** A real Postgres and Temporal in a scratch directory, found or installed as `doorsill start` does it. */
export async function startServices(
  report: (line: string) => void = console.error,
): Promise<Services & { dataDir: string; stop(): Promise<void> }> {
  const dataDir = await mkdtemp(join(tmpdir(), 'doorsill-services-'));
  const options = { dataDir, cacheDir: loadConfig({}).cacheDir, env: process.env, report };
  try {
    const postgres = await startLocalPostgres(options);
    const temporal = await startLocalTemporal(options);
    return {
      dataDir,
      postgresUrl: postgres.url,
      temporalAddress: temporal.address,
      async stop() {
        await Promise.all([postgres.stop(), temporal.stop()]);
        await removeDataDir(dataDir);
      },
    };
  } catch (error) {
    await removeDataDir(dataDir);
    throw error;
  }
}
