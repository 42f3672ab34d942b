import type { Logger } from 'pino';
import { signInLink } from '../accounts/sign-in.js';
import { issueLinkCode } from '../accounts/sign-ins.js';
import { ensureLocalAdminToken, recordLocalAddresses } from '../local/access.js';
import { checkDisk } from '../local/check-disk.js';
import { lockDataDir } from '../local/data-dir.js';
import { startLocalPostgres } from '../local/postgres.js';
import { startLocalTemporal } from '../local/temporal.js';
import type { Config } from '../platform/settings/config.js';
import type { Teardown } from '../platform/teardown.js';
import { startServer } from '../server.js';
import { startWorker } from '../worker.js';
import { connect } from './connections.js';

export interface Running {
  url: string;
  /** Only for a Temporal that Doorsill started. */
  temporalUiUrl: string | undefined;
  /** Signs the operator in to the web app, once. */
  link: string;
  /** Rejects if the worker dies by itself. */
  ended: Promise<unknown>;
}

/** Ingress, API and worker in this process, with a local Postgres or Temporal wherever none is configured. */
export async function startAllInOne(
  given: Config,
  log: Logger,
  teardown: Teardown,
  report: (line: string) => void,
): Promise<Running> {
  const config = { ...given };
  const { dataDir, cacheDir } = config;
  const local = { dataDir, cacheDir, env: config.environment, report };
  const usesDataDir = !config.databaseUrl || !config.temporalAddress || 'unset' in config.adminToken;
  if (usesDataDir) {
    const lock = await lockDataDir(dataDir);
    teardown.add(() => lock.release());
  }

  if (!config.databaseUrl) {
    const postgres = await startLocalPostgres(local);
    teardown.add(() => postgres.stop());
    config.databaseUrl = postgres.url;
  }
  let temporalUiUrl: string | undefined;
  if (!config.temporalAddress) {
    const temporal = await startLocalTemporal(local);
    teardown.add(() => temporal.stop());
    config.temporalAddress = temporal.address;
    temporalUiUrl = temporal.uiUrl;
    config.temporalUiUrl ??= temporalUiUrl;
    // A namespace, key or certificate in the environment is meant for some other server.
    config.environment = {};
  }
  if ('unset' in config.adminToken) config.adminToken = await ensureLocalAdminToken(dataDir);

  const connections = await connect(config, log, teardown);
  const { ended } = await startWorker(config, connections, teardown);
  const runsServers = !given.databaseUrl || !given.temporalAddress;
  const url = await startServer(
    config,
    connections,
    teardown,
    runsServers ? { 'disk space': () => checkDisk(dataDir) } : {},
  );
  const addresses = {
    url,
    ...(!given.databaseUrl && { databaseUrl: config.databaseUrl }),
    ...(!given.temporalAddress && { temporalAddress: config.temporalAddress }),
  };
  if (usesDataDir) teardown.add(await recordLocalAddresses(dataDir, addresses));
  const link = signInLink(config.publicUrl ?? url, await issueLinkCode(connections.db, null));
  return { url, temporalUiUrl, link, ended };
}
