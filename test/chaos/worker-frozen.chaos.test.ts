import { expect, test } from 'vitest';
import { idleDeployment } from '../support/use-deployment.js';

const doorsill = await idleDeployment();

test('a worker that is frozen in the middle of a workflow goes on when it thaws', async () => {
  const preload = new URL('../support/freeze-in-workflow.js', import.meta.url);
  const worker = await doorsill.start('worker', { NODE_OPTIONS: `--import=${preload.href}` });
  await worker.logged('Thawed');
  await worker.logged('Sweep ended');
  expect(await worker.stop('SIGTERM')).toBe(0);
});
