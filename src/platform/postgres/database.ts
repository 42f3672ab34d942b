import { hash } from 'node:crypto';
import pg from 'pg';

export type Database = pg.Pool;
export type Queryable = Pick<pg.ClientBase, 'query'>;
/** A connection inside `transaction`. A function that asks for one relies on its locks. */
export type Transaction = pg.PoolClient;

export function openDatabase(url: string, onError: (error: Error) => void): Database {
  const pool = new pg.Pool({
    connectionString: url,
    application_name: 'doorsill',
    max: 20,
    min: 4,
    connectionTimeoutMillis: 5000,
    // Frees the slot of a connection that has gone silent.
    query_timeout: 30_000,
    keepAlive: true,
    // The listening connection sends no query, so only this finds it dead. The system's default is two hours.
    keepAliveInitialDelayMillis: 10_000,
    // Postgres compiles a query that it expects to be costly, which takes longer than running any of ours.
    // oxlint-disable-next-line typescript/no-misused-promises -- The pool waits for it, though its types do not say so.
    onConnect: (client) => client.query('SET jit = off'),
  });
  // Unheard, either event would end the process. The query that was using the connection fails by itself.
  pool.on('error', onError);
  pool.on('connect', (client) => client.on('error', () => undefined));
  return pool;
}

const rosterLock = 7420;

/** Waits for each `transaction` that is open, and holds up new ones until its own ends. */
export const lockRosterSql = `SELECT pg_advisory_xact_lock(${rosterLock})`;

/**
 * The agent tree holds still for the whole of `work`. Row locks are then taken in one order, so that nothing
 * deadlocks: issue, origin, topic, turn, wait, cursor, subscription.
 */
export function transaction<Result>(db: Database, work: (tx: Transaction) => Promise<Result>): Promise<Result> {
  return run(db, `SELECT pg_advisory_xact_lock_shared(${rosterLock})`, work);
}

/** The same, but `lock` goes in the round trip that begins it. That is SQL with no parameters, so escape its values. */
export function transactionAfter<Result>(
  db: Database,
  lock: string,
  work: (tx: Transaction) => Promise<Result>,
): Promise<Result> {
  return run(db, `SELECT pg_advisory_xact_lock_shared(${rosterLock}); ${lock}`, work);
}

/** Runs alone: no other transaction sees the agent tree half changed, or gives work to an agent that is leaving. */
export function rosterTransaction<Result>(db: Database, work: (tx: Transaction) => Promise<Result>): Promise<Result> {
  return run(db, lockRosterSql, work);
}

/** Runs alone among those with the same name. It holds nothing else up, so `work` may wait for a provider. */
export function namedTransaction<Result>(
  db: Database,
  name: string,
  work: (tx: Transaction) => Promise<Result>,
): Promise<Result> {
  return run(db, `SELECT pg_advisory_xact_lock(${rosterLock}, hashtext(${pg.escapeLiteral(name)}))`, work);
}

/** Takes that same lock in a transaction that has begun. */
export async function lockName(tx: Transaction, name: string): Promise<void> {
  await tx.query(`SELECT pg_advisory_xact_lock(${rosterLock}, hashtext($1))`, [name]);
}

async function run<Result>(db: Database, lock: string, work: (tx: Transaction) => Promise<Result>): Promise<Result> {
  const tx = await db.connect();
  let broken = false;
  try {
    // The timeout frees the locks of a process that froze.
    await tx.query(`BEGIN; SET LOCAL idle_in_transaction_session_timeout = '15s'; ${lock}`);
    const result = await work(tx);
    await tx.query('COMMIT');
    return result;
  } catch (error) {
    await tx.query('ROLLBACK').catch(() => (broken = true));
    throw error;
  } finally {
    tx.release(broken);
  }
}

/**
 * For a hot query that takes longer to plan than to run: each connection plans it once. One plan must suit all its
 * values, and it must name its columns, or a migration would break it in a process that is still running.
 */
export function prepared(text: string): pg.QueryConfig {
  return { name: hash('sha256', text, 'base64url'), text };
}

/**
 * SQL: a parameter that is an array, for a prepared query. If Postgres can see that an array is short, it expects a plan
 * for just that array to be cheaper than the one it has kept, and so plans every call anew.
 */
export const arraySql = (parameter: number, of: string): string => `(SELECT $${parameter}::${of}[])::${of}[]`;

/** SQL: how many milliseconds ago a time was, by the database's clock. */
export const msAgoSql = (time: string): string => `(extract(epoch FROM clock_timestamp() - ${time}) * 1000)::float8`;

/** Returns false, and leaves the transaction usable, if `write` breaks a unique index. */
export async function unlessDuplicate(tx: Transaction, write: () => Promise<unknown>): Promise<boolean> {
  await tx.query('SAVEPOINT attempt');
  try {
    await write();
  } catch (error) {
    if (!(error instanceof pg.DatabaseError && error.code === '23505')) throw error;
    await tx.query('ROLLBACK TO attempt');
    return false;
  }
  await tx.query('RELEASE attempt');
  return true;
}

/** The row of a query that always has one. */
export function theRow<Row extends pg.QueryResultRow>({ rows: [row] }: { rows: Row[] }): Row {
  if (!row) throw new Error('A query that must return a row returned none.');
  return row;
}

export async function ping(db: Queryable): Promise<void> {
  await db.query('SELECT 1');
}

/** Postgres rejected the values themselves (SQLSTATE classes 22 and 54), so a retry would fail alike. */
export function isRejectedData(error: unknown): error is Error {
  return error instanceof pg.DatabaseError && /^(22|54)/.test(error.code ?? '');
}

/** Postgres is down, full or restarting, or has ended the connection, so the same request may work later. */
export function isOutage(error: unknown): boolean {
  if (error instanceof pg.DatabaseError) return /^(08|53|55000|57P|25P03)/.test(error.code ?? '');
  if (!(error instanceof Error)) return false;
  // The driver gives its own failures no code.
  const code = 'code' in error ? String(error.code) : '';
  return (
    /^E(CONN|PIPE|TIMEDOUT|HOSTUNREACH|NOTFOUND|AI_AGAIN)/.test(code) ||
    /^(Connection terminated|timeout (exceeded when trying to connect|expired)|Query read timeout)/.test(
      error.message,
    ) ||
    // The connection ended between two queries of a transaction.
    error.message.endsWith('is not queryable')
  );
}
