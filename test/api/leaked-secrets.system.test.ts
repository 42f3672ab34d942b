import { expect, inject, onTestFinished, test } from 'vitest';
import { Deployment } from '../support/deployment.js';
import { leakedSecrets } from '../support/leaked-secrets.js';
import { Program } from '../support/program.js';

test('the search that ends every system test finds a secret planted in a log and in a history', async () => {
  const doorsill = await Deployment.create(inject('services'));
  onTestFinished(() => doorsill.close());
  const { clientSecret, webhookSecret } = doorsill.linear.credentials;
  expect(await leakedSecrets(doorsill)).toEqual([]);

  const talkative = new Program(['--print', 'process.env.SECRET'], { SECRET: clientSecret });
  doorsill.programs.push(talkative);
  await talkative.exited;
  await doorsill.temporal.workflow.start('any', {
    workflowId: 'planted',
    taskQueue: 'none',
    args: [{ webhookSecret }],
  });

  await expect
    .poll(() => leakedSecrets(doorsill))
    .toEqual(['the output of process.env.SECRET', 'the history of planted']);
});
