import { runner } from 'node-pg-migrate';
import type { Database } from './database.js';

/** Safe to run twice, and from several processes at once. Returns the names of the migrations it applied. */
export async function migrate(db: Database, directory: string): Promise<string[]> {
  const client = await db.connect();
  try {
    const applied = await runner({
      dbClient: client,
      dir: directory,
      direction: 'up',
      migrationsTable: 'migrations',
      singleTransaction: true,
      advisoryLockMode: 'wait',
      log: () => undefined,
    });
    return applied.map(({ name }) => name);
  } finally {
    client.release();
  }
}
