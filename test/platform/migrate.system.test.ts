import { writeFileSync } from 'node:fs';
import { expect, inject, test } from 'vitest';
import { migrate } from '../../src/platform/postgres/migrate.js';
import { query } from '../local/probes.js';
import { createScratchDatabase } from '../support/scratch-database.js';
import { scratchFolder } from '../support/scratch-folder.js';

test.each([
  ['deadlock_detected', ['0001_flaky']],
  ['division_by_zero', 'division_by_zero'],
])('a migration is run again only after a deadlock: %s', async (condition, outcome) => {
  const [address, folder] = [await createScratchDatabase(inject('services').postgresUrl), scratchFolder()];
  await query(address, 'CREATE SEQUENCE attempts');
  const failsOnce = `DO $$ BEGIN IF nextval('attempts') = 1 THEN RAISE ${condition}; END IF; END $$;`;
  writeFileSync(`${folder}/0001_flaky.sql`, `-- Up Migration\n${failsOnce}`);
  expect(await migrate(address, folder).catch((error: Error) => error.message)).toEqual(outcome);
});
