import { readdir } from 'node:fs/promises';
import { basename } from 'node:path';
import pg from 'pg';
import { OperatorError } from '../operator-error.js';
import type { Queryable } from './database.js';
import { beginWithSchemaLocked } from './lock-schema.js';

/** Safe to run twice, and from several processes at once. Returns the names of the migrations it applied. */
export async function migrate(databaseUrl: string, directory: string, patienceMs = 60_000): Promise<string[]> {
  const { runner, PG_MIGRATE_LOCK_ID } = await import('node-pg-migrate');
  // A connection of its own, which no query timeout cuts short. Ending it frees every lock.
  const client = new pg.Client({ connectionString: databaseUrl, application_name: 'doorsill migrate' });
  // Unheard, this would end the process. The query that was using the connection fails by itself.
  client.on('error', () => undefined);
  await client.connect();
  try {
    await client.query(`SELECT pg_advisory_lock(${PG_MIGRATE_LOCK_ID})`);
    if ((await pendingMigrations(client, directory)).length === 0) return [];
    await beginWithSchemaLocked(client, patienceMs);
    // The runner's BEGIN changes nothing in a transaction that has begun, and its COMMIT ends that.
    const applied = await runner({
      dbClient: client,
      dir: directory,
      direction: 'up',
      migrationsTable: 'migrations',
      singleTransaction: true,
      noLock: true,
      log: () => undefined,
    });
    return applied.map(({ name }) => name);
  } finally {
    await client.end();
  }
}

/** Refuses a database that a later release has migrated, since this one would misread it. */
export async function pendingMigrations(db: Queryable, directory: string): Promise<string[]> {
  const known = (await readdir(directory)).map((file) => basename(file, '.sql'));
  const isNew = (await db.query(`SELECT WHERE to_regclass('migrations') IS NULL`)).rowCount === 1;
  const { rows } = isNew ? { rows: [] } : await db.query<{ name: string }>('SELECT name FROM migrations ORDER BY id');
  const applied = rows.map(({ name }) => name);
  const unknown = applied.find((name) => !known.includes(name));
  if (unknown) {
    throw new OperatorError(
      `The database is newer than this Doorsill: it has the migration ${unknown}. ` +
        'Upgrade Doorsill, or restore a backup from before that migration.',
    );
  }
  return known.filter((name) => !applied.includes(name));
}
