import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { postCounted } from '../support/counted-webhook.js';
import { answeredOnce, linearStory } from '../support/linear-story.js';
import { scratchFolder } from '../support/scratch-folder.js';
import { texts } from '../support/turn-scenes.js';
import { ownDeployment } from '../support/use-deployment.js';

test('until its secret file appears, webhooks get 503 and /readyz names what they lack', async () => {
  const folder = scratchFolder();
  const file = join(folder, 'secret');
  const doorsill = await ownDeployment({
    LINEAR_WEBHOOK_SIGNING_SECRET: undefined,
    LINEAR_WEBHOOK_SIGNING_SECRET_FILE: file,
  });
  await doorsill.start('serve');
  const webhook = linearStory(doorsill).delegation();
  const post = () => postCounted(doorsill, doorsill.linear.sign(webhook));
  const status = async (path: string) => (await fetch(doorsill.url + path)).status;

  expect(await post()).toEqual({
    status: 503,
    counted: ['rejected no_secret'],
    detail: expect.not.stringContaining(folder),
  });
  expect([await status('/healthz'), await status('/readyz')]).toEqual([200, 503]);
  expect(await (await fetch(`${doorsill.url}/readyz`)).text()).toContain('LINEAR_WEBHOOK_SIGNING_SECRET');

  await writeFile(file, `${doorsill.linear.credentials.webhookSecret}\n`);
  expect(await status('/readyz')).toBe(200);
  expect(await post()).toMatchObject({ status: 200, counted: ['accepted'] });
});

test('with no agent Linear is told so, and the failed delivery runs again when it is redelivered', async () => {
  const doorsill = await ownDeployment();
  await (await doorsill.start()).logged('Sweep ended');
  const { delegation, deliver, answer, seen } = linearStory(doorsill);
  const created = delegation('Please fix it.');
  const refused = ['thought', expect.stringMatching(/^error: .*No agent is registered.*doorsill agent add/)];

  expect([await deliver(created), await deliver(created)]).toEqual(['FAILED', 'FAILED']);
  expect(await seen(created.sessionId)).toEqual({ status: 'error', activities: refused, links: 0 });

  const supervisor = await doorsill.addAgent();
  expect(await deliver(created)).toBe('COMPLETED');
  expect(texts(await answer(supervisor))).toEqual(['Please fix it.']);
  expect(await seen(created.sessionId)).toEqual({ ...answeredOnce, activities: [...refused, 'response: Done.'] });
});

describe('promise 1: a webhook answered 200 is held by Temporal', () => {
  test('so it outlives the server that took it, before any worker has run', async () => {
    const doorsill = await ownDeployment();
    const { delegation, ended, posted } = linearStory(doorsill);
    const server = await doorsill.start('serve');
    await doorsill.addAgent();
    const created = delegation('Please fix it.');
    expect((await doorsill.linear.deliver(created)).status).toBe(200);
    expect((await doorsill.linear.deliver(created)).status).toBe(200);
    await server.stop('SIGKILL');

    await doorsill.start('worker');
    expect(await ended(created.deliveryId)).toBe('COMPLETED');
    expect(await posted(created.sessionId)).toEqual(['Please fix it.']);
  });
});
