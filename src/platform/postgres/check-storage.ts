import pg from 'pg';
import { NotStoring } from '../failures.js';
import type { Queryable } from './database.js';

const diskFull = '53100';
const overTempFileLimit = '53400';

/**
 * A Postgres whose disk is full still answers reads. So this has it write a temporary file of about 300 KB, which
 * leaves no row and no WAL behind. Managed ones turn read-only instead.
 */
export async function checkPostgresStores(db: Queryable): Promise<void> {
  await db
    .query(`SET LOCAL work_mem = '64kB'; SELECT count(*) FROM generate_series(1, 20000)`)
    .catch((error: unknown) => {
      const code = error instanceof pg.DatabaseError && error.code;
      if (code === diskFull) throw new NotStoring("Postgres's disk is full.");
      if (code !== overTempFileLimit) throw error;
    });
  const { rows } = await db.query<{ transaction_read_only: string }>('SHOW transaction_read_only');
  if (rows[0]?.transaction_read_only === 'on')
    throw new NotStoring('Postgres is read-only, as a standby is, or a managed one whose disk is full.');
}
