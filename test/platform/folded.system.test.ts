import { expect, inject, test } from 'vitest';
import { packageFile } from '../../src/platform/package-file.js';
import { migrate } from '../../src/platform/postgres/migrate.js';
import { query } from '../local/probes.js';
import { createScratchDatabase } from '../support/scratch-database.js';

test('a database that is not in UTF-8 can index a message, with its accents left on', async () => {
  const ascii = `TEMPLATE template0 ENCODING 'SQL_ASCII' LOCALE 'C'`;
  const address = await createScratchDatabase(inject('services').postgresUrl, ascii);
  await migrate(address, packageFile('migrations'));
  expect(await query(address, `SELECT folded(searchable('Crème'))`)).toEqual([{ folded: 'crème' }]);
});
