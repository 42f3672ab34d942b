import { readdir } from 'node:fs/promises';
import { basename } from 'node:path';
import pg from 'pg';
import { OperatorError } from '../operator-error.js';
import type { Queryable } from './database.js';

/** Safe to run twice, and from several processes at once. Returns the names of the migrations it applied. */
export async function migrate(databaseUrl: string, directory: string): Promise<string[]> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await applyPending(databaseUrl, directory);
    } catch (error) {
      // The last release still serves, and one of its reads can deadlock with a migration's table locks.
      if (attempt === 5 || !(error instanceof pg.DatabaseError && error.code === '40P01')) throw error;
    }
  }
}

async function applyPending(databaseUrl: string, directory: string): Promise<string[]> {
  const { runner } = await import('node-pg-migrate');
  // On a connection of its own, which no query timeout cuts short.
  const applied = await runner({
    databaseUrl,
    dir: directory,
    direction: 'up',
    migrationsTable: 'migrations',
    singleTransaction: true,
    advisoryLockMode: 'wait',
    log: () => undefined,
  });
  return applied.map(({ name }) => name);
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
