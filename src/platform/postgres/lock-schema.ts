// The last release still serves while a migration runs. A migration that took its locks one by one could deadlock with
// that release's queries, and Postgres would fail whichever had waited longer. So it takes them all before it begins.
import { setTimeout } from 'node:timers/promises';
import pg from 'pg';
import { OperatorError } from '../operator-error.js';
import { lockRosterSql } from './database.js';

/** Processes that are starting read `migrations`, and then wait their turn to migrate. */
const ownRelations = `SELECT oid FROM pg_class
  WHERE relnamespace = (SELECT oid FROM pg_namespace WHERE nspname = current_schema())
    AND relkind IN ('r', 'v') AND relname <> 'migrations' AND pg_has_role(relowner, 'USAGE')`;

/** Begins a transaction that has every table and view to itself. Between tries, others' work goes on. */
export async function beginWithSchemaLocked(client: pg.Client, patienceMs: number): Promise<void> {
  const { rows } = await client.query<{ name: string }>(
    `SELECT oid::regclass::text AS name FROM (${ownRelations}) own ORDER BY oid`,
  );
  const relations = rows.map(({ name }) => name).join(', ');
  if (!relations) {
    await client.query('BEGIN');
    return;
  }
  const deadline = Date.now() + patienceMs;
  while (!(await tryLocks(client, relations))) {
    if (Date.now() >= deadline) throw await stillInUse(client);
    await setTimeout(1000);
  }
}

async function tryLocks(client: pg.Client, relations: string): Promise<boolean> {
  try {
    // Autovacuum gives way only to a lock that has waited long enough to look for a deadlock. This one lets reads and
    // writes go on meanwhile.
    await client.query(`BEGIN; ${setTimeoutSql('lock_timeout', 2)};
      LOCK ${relations} IN SHARE UPDATE EXCLUSIVE MODE; COMMIT`);
    // These give up before any query that they hold up looks for one. The roster's lock lets open transactions end first.
    await client.query(`BEGIN; ${setTimeoutSql('statement_timeout', 0.5)};
      ${lockRosterSql}; LOCK ${relations} IN ACCESS EXCLUSIVE MODE; SET LOCAL statement_timeout TO DEFAULT`);
    return true;
  } catch (error) {
    if (!(error instanceof pg.DatabaseError && ['55P03', '57014'].includes(error.code ?? ''))) throw error;
    await client.query('ROLLBACK');
    return false;
  }
}

/** SQL: sets a timeout, until the transaction ends, to a multiple of how long a query waits before it looks for a deadlock. */
const setTimeoutSql = (name: string, times: number): string =>
  `SELECT set_config('${name}', ceil(setting::int * ${times})::text, true) FROM pg_settings WHERE name = 'deadlock_timeout'`;

async function stillInUse(client: pg.Client): Promise<OperatorError> {
  const { rows } = await client.query<{ pid: number; name: string }>(
    `SELECT pid, application_name AS name FROM pg_locks JOIN pg_stat_activity USING (pid)
     WHERE datname = current_database() AND granted AND relation IN (${ownRelations})
     -- Postgres hides when another role's transaction began, and a backup's is often such.
     ORDER BY xact_start NULLS FIRST LIMIT 1`,
  );
  const [oldest] = rows;
  const who = oldest ? `, longest by Postgres's process ${oldest.pid} (${oldest.name || 'unnamed'})` : '';
  return new OperatorError(
    `Cannot migrate, since the tables stayed in use${who}. Nothing has changed. ` +
      'Let any backup or open transaction end, and run `doorsill migrate` again.',
  );
}
