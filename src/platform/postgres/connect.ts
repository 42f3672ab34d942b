import type { Logger } from 'pino';
import { messageOf } from '../failures.js';
import { OperatorError } from '../operator-error.js';
import { packageFile } from '../package-file.js';
import { type Config, serviceNotSet } from '../settings/config.js';
import { Teardown } from '../teardown.js';
import { type Database, openDatabase, ping } from './database.js';
import { migrate, pendingMigrations } from './migrate.js';

/** Connects to Postgres, and applies the migrations that it lacks. */
export async function connectDatabase({ databaseUrl }: Config, log: Logger, teardown: Teardown): Promise<Database> {
  if (!databaseUrl) throw serviceNotSet('DATABASE_URL', 'Postgres');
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
