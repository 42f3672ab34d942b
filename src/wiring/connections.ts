import { Client } from '@temporalio/client';
import { NativeConnection } from '@temporalio/worker';
import type { Logger } from 'pino';
import { messageOf } from '../platform/failures.js';
import type { Metrics } from '../platform/metrics.js';
import { OperatorError } from '../platform/operator-error.js';
import { connectDatabase } from '../platform/postgres/connect.js';
import type { Database } from '../platform/postgres/database.js';
import type { Config } from '../platform/settings/config.js';
import type { Teardown } from '../platform/teardown.js';
import { temporalSettings } from '../platform/temporal/connect.js';
import { prepareNamespace } from '../platform/temporal/namespace.js';
import { installTemporalRuntime } from '../platform/temporal/runtime.js';
import { patientWhenBusy } from '../platform/temporal/task-timeout.js';
import { providerIds } from '../providers/provider.js';
import { hasCursors } from '../subscriptions/cursors.js';
import { type Adapters, openAdapters } from './adapters.js';
import { openMetrics } from './metrics.js';

/** What the server and the worker of one process share. */
export interface Connections extends Adapters {
  db: Database;
  /** Client and worker must share this, or no workflow can start eagerly. */
  temporalConnection: NativeConnection;
  temporal: Client;
  log: Logger;
  metrics: Metrics;
}

/** Connects to Postgres and Temporal, and brings both up to date. */
export async function connect(config: Config, log: Logger, teardown: Teardown): Promise<Connections> {
  const adapters = await openAdapters(config, (message) => log.warn(message));
  const db = await connectDatabase(config, log, teardown);
  for (const provider of providerIds) {
    if (!adapters.forges.readers[provider] && (await hasCursors(db, provider))) {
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

  const temporal = new Client({
    connection: temporalConnection,
    namespace,
    interceptors: { workflow: [patientWhenBusy()] },
  });
  return { ...adapters, db, temporalConnection, temporal, log, metrics: openMetrics(db) };
}
