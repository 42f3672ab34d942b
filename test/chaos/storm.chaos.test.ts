import { afterAll, expect, test } from 'vitest';
import { Deployment } from '../support/deployment.js';
import { startServices } from '../support/services.js';
import { judge } from './checker.js';
import { startCluster } from './cluster.js';
import { courier } from './courier.js';
import { faultsOf } from './faults.js';
import { gatherPeople } from './people.js';
import { chaosSettings, playEvents, playFaults, settle } from './storm.js';

// Its own, since it kills them.
const services = await startServices(() => {});
const deployment = await Deployment.create(services, chaosSettings);
const cluster = await startCluster(deployment);
const people = await gatherPeople(cluster);
afterAll(async () => {
  await cluster.stop();
  await deployment.close();
  await services.stop();
});

const clean = { lost: [], repeated: [], stuck: [], strayed: [] };
const verdict = async () => judge(await people.evidence());

test('under one fault of each kind, nothing is lost, repeated or stuck', { timeout: 420_000 }, async () => {
  const storm = { seed: 1, events: 120, perSecond: 4 };
  const faults = faultsOf(cluster, services.dataDir);
  await Promise.all([
    playEvents(storm, people, courier(deployment, true)),
    playFaults(storm, Object.keys(faults).length, faults, () => {}),
  ]);
  expect(await settle(people, 360_000)).toEqual(clean);
  expect(cluster.crashes).toEqual([]);
});

test('the checker catches a planted repeat', async () => {
  await deployment.db.query(`UPDATE inbox_items SET state = 'pending'
    WHERE id = (SELECT id FROM inbox_items WHERE state = 'done' AND notification_id IS NOT NULL ORDER BY position DESC LIMIT 1)`);
  await expect.poll(verdict).toMatchObject({ repeated: [expect.stringMatching(/offered after its turn completed/)] });
});

test('the checker catches a planted loss', async () => {
  await deployment.db.query(`
    CREATE FUNCTION swallow() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN NEW.state := 'done'; RETURN NEW; END $$;
    CREATE TRIGGER swallow BEFORE INSERT ON inbox_items FOR EACH ROW EXECUTE FUNCTION swallow()`);
  const [webhook] = people.comment();
  expect(await deployment.github.deliver(webhook!)).toMatchObject({ status: 200 });
  await deployment.temporal.workflow.getHandle(webhook!.deliveryId).result();
  expect((await verdict()).lost).toEqual([expect.stringMatching(/^comment .* was never heard/)]);
});

test('the checker catches a planted stray', async () => {
  await deployment.db.query(`INSERT INTO topic_guests
    SELECT topics.id, accounts.id FROM topics, accounts WHERE handle = 'rival' LIMIT 1`);
  expect((await verdict()).strayed).toHaveLength(1);
});
