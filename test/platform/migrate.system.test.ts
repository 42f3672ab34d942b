import { writeFileSync } from 'node:fs';
import pg from 'pg';
import { expect, inject, onTestFinished, test } from 'vitest';
import { migrate } from '../../src/platform/postgres/migrate.js';
import { query } from '../local/probes.js';
import { createScratchDatabase } from '../support/scratch-database.js';
import { scratchFolder } from '../support/scratch-folder.js';

/** A migrated database, the next migration, and a connection of the release that still serves. */
async function upgrade(migration: string) {
  const [address, folder] = [await createScratchDatabase(inject('services').postgresUrl), scratchFolder()];
  const tables = 'CREATE TABLE items (); CREATE TABLE turns (); CREATE VIEW seen AS SELECT 1 AS one;';
  writeFileSync(`${folder}/0001_first.sql`, `-- Up Migration\n${tables}`);
  await migrate(address, folder);
  writeFileSync(`${folder}/0002_next.sql`, `-- Up Migration\n${migration}`);
  const serving = new pg.Client({ connectionString: address, application_name: 'the last release' });
  await serving.connect();
  onTestFinished(() => serving.end());
  return { address, folder, serving };
}

const locksOn = (name: string) => `SELECT FROM pg_locks WHERE relation = '${name}'::regclass
  AND database = (SELECT oid FROM pg_database WHERE datname = current_database())`;

test.each([
  ['turns', 'ALTER TABLE turns ADD note text'],
  ['seen', 'CREATE OR REPLACE VIEW seen AS SELECT 1 AS one, 2 AS two'],
])('a read that holds %s and wants what a migration has locked is not ended as a deadlock', async (held, change) => {
  // Postgres ends whichever waited first, so the migration lets the read be that one.
  const { address, folder, serving } = await upgrade(`
    ALTER TABLE items ADD note text;
    DO $$ BEGIN
      WHILE EXISTS (${locksOn(held)} AND pid <> pg_backend_pid()) AND NOT EXISTS (${locksOn('items')} AND NOT granted)
      LOOP PERFORM pg_sleep(0.01); END LOOP;
    END $$;
    ${change};`);
  await serving.query(`BEGIN; SELECT FROM ${held}`);

  const migrating = migrate(address, folder);
  await expect.poll(() => query(address, `${locksOn('items')} AND mode = 'AccessExclusiveLock'`)).toHaveLength(1);
  await serving.query('SELECT FROM items; COMMIT');

  expect(await migrating).toEqual(['0002_next']);
});

test.each(['SELECT FROM turns', 'ANALYZE turns'])(
  'a migration that is kept out by %s names who ran it, and changes nothing',
  async (statement) => {
    const { address, folder, serving } = await upgrade('ALTER TABLE turns ADD note text;');
    const { rows } = await serving.query('SELECT pg_backend_pid() AS pid');
    await serving.query(`BEGIN; ${statement}`);

    await expect(migrate(address, folder, 0)).rejects.toThrow(`process ${rows[0].pid} (the last release)`);

    await serving.query('COMMIT');
    expect(await migrate(address, folder)).toEqual(['0002_next']);
  },
);

test('with nothing to apply, it waits for nobody', async () => {
  const { address, folder, serving } = await upgrade('SELECT 1;');
  await migrate(address, folder);
  await serving.query('BEGIN; SELECT FROM turns');
  expect(await migrate(address, folder, 0)).toEqual([]);
});

test('a migration may take longer than the wait for its locks, and several processes apply it once', async () => {
  const { address, folder } = await upgrade(
    `CREATE TABLE timeouts AS SELECT current_setting('statement_timeout') AS timeout;`,
  );
  const applied = await Promise.all([1, 2, 3].map(() => migrate(address, folder)));
  expect(applied.flat()).toEqual(['0002_next']);
  expect(await query(address, 'SELECT timeout FROM timeouts')).toEqual([{ timeout: '0' }]);
});

test('a migration that fails is undone whole', async () => {
  const { address, folder } = await upgrade('DROP TABLE items; SELECT 1 / 0;');
  await expect(migrate(address, folder)).rejects.toThrow('division by zero');
  expect(await query(address, 'SELECT FROM items')).toEqual([]);
});
