import { runner } from 'node-pg-migrate';

/** Safe to run twice, and from several processes at once. Returns the names of the migrations it applied. */
export async function migrate(databaseUrl: string, directory: string): Promise<string[]> {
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
