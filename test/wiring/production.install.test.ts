import { readFileSync } from 'node:fs';
import { expect, inject, test } from 'vitest';
import { packageFile } from '../../src/platform/package-file.js';
import { answeredOnce, linearStory } from '../support/linear-story.js';
import { temporalGateway } from '../support/temporal-gateway.js';
import { ownDeployment } from '../support/use-deployment.js';

test('serve and worker run apart on a Temporal with TLS and an API key, and have the metrics that the alerts use', async () => {
  const doorsill = await ownDeployment(await temporalGateway(inject('services').temporalAddress, 'the-api-key'));
  const refused = doorsill.run(['worker'], { TEMPORAL_API_KEY: 'another-key' });
  const [, worker] = await Promise.all([
    doorsill.start('serve'),
    doorsill.start('worker', { DOORSILL_WORKER_PORT: '0' }),
  ]);
  const { delegation, deliver, answer, seen } = linearStory(doorsill);
  const agent = await doorsill.addAgent();
  const created = delegation();
  await deliver(created);
  await answer(agent);
  expect(await seen(created.sessionId)).toEqual(answeredOnce);
  expect(await refused.exited).toBe(1);
  expect(refused.stderr).toMatch(/TEMPORAL_API_KEY.*Wrong API key/);
  expect(doorsill.programs.map(({ output }) => output).join()).not.toMatch(/the-api-key|another-key/);

  const probes = String((await worker.logged('Doorsill is ready')).probesUrl);
  expect([(await fetch(`${probes}/readyz`)).status, (await fetch(`${probes}/metrics`)).status]).toEqual([200, 401]);
  const metrics = await (
    await fetch(`${probes}/metrics`, { headers: { Authorization: `Bearer ${doorsill.adminToken}` } })
  ).text();
  const used = readFileSync(packageFile('deploy/alerts.yml'), 'utf8').match(/doorsill_\w+/g)!;
  expect(used.filter((name) => !metrics.includes(`# TYPE ${name} `))).toEqual([]);
});
