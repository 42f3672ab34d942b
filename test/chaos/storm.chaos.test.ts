import { afterAll, expect, onTestFinished, test } from 'vitest';
import { Deployment } from '../support/deployment.js';
import { startServices } from '../support/services.js';
import { judge, judgeUnswept } from './checker.js';
import { isClean, noFindings } from './checker/verdict.js';
import { startCluster } from './cluster.js';
import { keepEvidence } from './failure.js';
import { faultsOf } from './faults.js';
import { gatherPeople } from './people.js';
import { plantsFor } from './plants.js';
import { storySettings } from './stories/index.js';
import { chaosSettings, playEvents, playFaults, settle } from './storm.js';

// Its own, since it kills them.
const services = await startServices(() => {});
const deployment = await Deployment.create(services, { ...chaosSettings, ...storySettings });
const cluster = await startCluster(deployment);
const people = await gatherPeople(cluster, { isUnreliable: true, storyEvery: 8 });
afterAll(async () => {
  await cluster.stop();
  await deployment.close();
  await services.stop();
});

test('under one fault of each kind, every story is told and every promise holds', { timeout: 600_000 }, async () => {
  const { faults: more, told } = people.stories!;
  const storm = { seed: 1, events: 8 * Object.keys(told).length, perSecond: 4 };
  const faults = { ...faultsOf(cluster, services.dataDir), ...more };
  await Promise.all([playEvents(storm, people), playFaults(storm, Object.keys(faults).length, faults, () => {})]);
  // A story can lose one webhook after another, and the shortest interval of sweeps is a minute.
  const sweeping = setInterval(() => void deployment.admin.beginSweep().catch(() => {}), 8000);
  onTestFinished(() => clearInterval(sweeping));

  const findings = await settle(people, 360_000);
  if (!isClean(findings)) console.error(await keepEvidence(cluster, { evidence: await people.evidence() }));
  expect(findings).toEqual(noFindings());
  expect(cluster.crashes).toEqual([]);
  expect(Object.entries(told).filter(([, times]) => times === 0)).toEqual([]);
});

test.each(plantsFor(people))('the checker finds %s, as %s', async (_fault, kind, finding, plant) => {
  await plant();
  const found = async () => judge(await people.evidence())[kind];
  await expect.poll(found, { interval: 200 }).toContainEqual(expect.stringMatching(finding));
});

test('the swallowed comment is found by the check that allows no sweep, too', async () => {
  expect(judgeUnswept(await people.evidence()).lost).toContainEqual(expect.stringMatching(/^comment .* never heard/));
});
