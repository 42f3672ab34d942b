import { randomUUID } from 'node:crypto';
import pg from 'pg';
import { expect, inject, onTestFinished, test } from 'vitest';
import { acknowledgement } from '../../src/status/update.js';
import { queueUpdate } from '../../src/status/updates.js';
import { areWatched } from '../../src/subscriptions/cursors.js';
import { wakeWorkflows } from '../../src/turns/wake.js';
import { copyTemplate } from '../support/scratch-database.js';

test.each<[string, (db: pg.Client) => Promise<unknown>]>([
  ['whether a webhook is watched', (db) => areWatched(db, [{ repoId: '1' }])],
  ['what there is to wake', (db) => wakeWorkflows(db, undefined!, { originIds: ['one'], topicIds: [randomUUID()] })],
  ['queueing an update', (db) => queueUpdate(db, ['one'], acknowledgement)],
])('%s is not planned anew at every call, though it takes arrays', async (_, call) => {
  const db = new pg.Client(await copyTemplate(inject('services').postgresUrl, inject('template')));
  await db.connect();
  onTestFinished(() => db.end());
  await db.query(`INSERT INTO origins (id, created_at) VALUES ('one', now())`);

  for (let calls = 0; calls < 8; calls += 1) await call(db);

  // Postgres plans the first five calls for their own values, and then decides.
  const { rows } = await db.query('SELECT custom_plans::int, generic_plans::int FROM pg_prepared_statements');
  expect(rows).toEqual([{ custom_plans: 5, generic_plans: 3 }]);
});
