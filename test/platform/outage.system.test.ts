import { once } from 'node:events';
import { afterAll, expect, inject, test } from 'vitest';
import { isOutage, openDatabase, type Transaction, transaction } from '../../src/platform/postgres/database.js';

const db = openDatabase(inject('services').postgresUrl, () => {});
afterAll(() => db.end());

const failureOf = (work: (tx: Transaction) => Promise<unknown>) => transaction(db, work).catch((error) => error);

test('a connection that Postgres ends between two queries is an outage, so a request gets 503', async () => {
  const failure = await failureOf(async (tx) => {
    const { rows } = await tx.query('SELECT pg_backend_pid() AS pid');
    await Promise.all([once(tx, 'error'), db.query('SELECT pg_terminate_backend($1)', [rows[0].pid])]);
    await tx.query('SELECT 1');
  });
  expect([failure.message, isOutage(failure)]).toEqual([expect.stringMatching(/not queryable/), true]);
});

test('so is the end of a transaction that stood idle while its process was frozen', async () => {
  const failure = await failureOf(async (tx) => {
    const [[error]] = await Promise.all([
      once(tx, 'error'),
      tx.query('SET LOCAL idle_in_transaction_session_timeout = 1'),
    ]);
    throw error;
  });
  expect([failure.code, isOutage(failure)]).toEqual(['25P03', true]);
});

test('a wrong query is none', async () => {
  expect(isOutage(await failureOf((tx) => tx.query('SELECT 1 / 0')))).toBe(false);
});
