import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { isRoot, unprivilegedAccount } from '../../src/local/postgres-account.js';
import { providePostgres } from '../../src/local/postgres-programs.js';
import { query } from '../local/probes.js';
import { userCache } from '../local/scratch.js';

/** Runs `pg_dump`, `pg_restore` or `psql`, of the server's own version, on a database. Returns what it prints. */
export async function postgresTool(tool: string, databaseUrl: string, ...flags: string[]): Promise<string> {
  const [row] = await query(databaseUrl, `SELECT current_setting('server_version_num')::int / 10000 AS major`);
  const { major } = row as { major: number };
  const options = { dataDir: '', cacheDir: userCache, env: process.env, report: console.error };
  const { binDir } = await providePostgres(options, {
    account: isRoot() ? await unprivilegedAccount() : undefined,
    major,
  });
  return (await promisify(execFile)(join(binDir, tool), [`--dbname=${databaseUrl}`, ...flags])).stdout;
}
