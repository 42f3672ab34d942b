import type { ReadinessChecks } from '../api/operations.js';
import { checkPostgresStores } from '../platform/postgres/check-storage.js';
import { ping } from '../platform/postgres/database.js';
import { Remembered } from '../platform/remember.js';
import type { Connections } from './connections.js';

/** What every process needs. Anyone can ask for readiness, so what writes is not done for each who asks. */
export function dependencyChecks(
  { db, temporal }: Connections,
  checkTemporalStores?: () => Promise<void>,
): ReadinessChecks {
  const stored = new Remembered<void>(2000);
  return {
    Postgres: () => ping(db).then(() => stored.get('', () => checkPostgresStores(db))),
    Temporal: () =>
      temporal.workflowService.describeNamespace({ namespace: temporal.options.namespace }).then(checkTemporalStores),
  };
}
