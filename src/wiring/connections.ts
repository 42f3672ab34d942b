import { Client } from '@temporalio/client';
import { loadClientConnectConfig } from '@temporalio/envconfig';
import { NativeConnection } from '@temporalio/worker';
import type { Logger } from 'pino';
import type { Config } from '../platform/settings/config.js';
import { messageOf } from '../platform/failures.js';
import { OperatorError } from '../platform/operator-error.js';
import { type Forges, openForges } from '../forge/forges.js';
import { createMetrics, type Metrics } from '../platform/metrics.js';
import { packageFile } from '../platform/package-file.js';
import { type Database, openDatabase, ping } from '../platform/postgres/database.js';
import { hasCursors } from '../subscriptions/cursors.js';
import { migrate, pendingMigrations } from '../platform/postgres/migrate.js';
import type { Teardown } from '../platform/teardown.js';
import { prepareNamespace } from '../platform/temporal/namespace.js';
import { installTemporalRuntime } from '../platform/temporal/runtime.js';

/** What the server and the worker of one process share. */
export interface Connections {
  db: Database;
  /** Client and worker must share this, or no workflow can start eagerly. */
  temporalConnection: NativeConnection;
  temporal: Client;
  forges: Forges;
  log: Logger;
  metrics: Metrics;
}

/** Connects to Postgres and Temporal, and brings both up to date. */
export async function connect(config: Config, log: Logger, teardown: Teardown): Promise<Connections> {
  const forges = await openForges(config, (message) => log.warn(message));
  const db = await connectDatabase(config, log, teardown);
  for (const provider of ['github', 'linear'] as const) {
    if (!forges.readers[provider] && (await hasCursors(db, provider))) {
      log.warn(
        { provider },
        `Agents have subscriptions on ${provider}, but its app is not configured. They will hear nothing.`,
      );
    }
  }
  const { namespace = 'default', connectionOptions } = temporalSettings(config);

  installTemporalRuntime(log);
  const temporalConnection = await NativeConnection.connect(connectionOptions).catch((error: unknown) => {
    throw new OperatorError(
      `Cannot reach Temporal at ${connectionOptions.address}. Start it, or correct TEMPORAL_ADDRESS, TEMPORAL_API_KEY and the TLS settings. (${messageOf(error)})`,
    );
  });
  teardown.add(() => temporalConnection.close());
  await prepareNamespace(temporalConnection, namespace, log);

  const temporal = new Client({ connection: temporalConnection, namespace });
  return { db, temporalConnection, temporal, forges, log, metrics: createMetrics(db) };
}

export async function connectDatabase({ databaseUrl }: Config, log: Logger, teardown: Teardown): Promise<Database> {
  if (!databaseUrl) throw notSet('DATABASE_URL', 'Postgres');
  const db = openDatabase(databaseUrl, (error) => log.warn(`Lost a Postgres connection: ${error.message}`));
  teardown.add(() => db.end());
  await ping(db).catch((error: unknown) => {
    throw new OperatorError(`Cannot use Postgres. Start it, or correct DATABASE_URL. (${messageOf(error)})`);
  });
  const directory = packageFile('migrations');
  if ((await pendingMigrations(db, directory)).length > 0)
    for (const migration of await migrate(databaseUrl, directory)) log.info({ migration }, 'Migrated');
  return db;
}

export function temporalSettings({ temporalAddress, environment }: Config): ReturnType<typeof loadClientConnectConfig> {
  if (!temporalAddress) throw notSet('TEMPORAL_ADDRESS', 'Temporal');
  // Variables alone: a profile that someone keeps for Temporal's CLI must not redirect Doorsill.
  return loadClientConnectConfig({
    disableFile: true,
    overrideEnvVars: { ...environment, TEMPORAL_ADDRESS: temporalAddress },
  });
}

function notSet(name: string, service: string): OperatorError {
  return new OperatorError(`${name} is not set. Set it, or use \`doorsill start\`, which runs a local ${service}.`);
}
