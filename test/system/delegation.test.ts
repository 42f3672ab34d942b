import { expect, test } from 'vitest';
import { publicUrl } from '../support/deployment.js';
import { sharedDeployment } from '../support/use-deployment.js';

const doorsill = await sharedDeployment();
const { linear } = doorsill;
const supervisor = await doorsill.addAgent('supervisor');

test('an unowned issue reaches the supervisor in routing, and Linear gets a thought, a link and the reply', async () => {
  const issue = linear.createIssue({ title: 'Fix the login' });
  const delegation = linear.delegate(issue, { promptContext: 'Please fix it.', by: 'Ada' });
  expect((await linear.deliver(delegation)).status).toBe(200);

  const turn = (await supervisor.takeTurn(60))!;
  expect(turn.topic.name).toBe(issue.identifier);
  expect(turn.topic.channelId).not.toBe(supervisor.homeChannelId);
  expect(turn.items).toMatchObject([
    { type: 'message', message: { author: 'linear', onBehalfOf: 'Ada', text: 'Please fix it.' } },
  ]);
  await supervisor.completeTurn(turn.id, 'Fixed.');

  await expect.poll(() => linear.session(delegation.sessionId).status).toBe('complete');
  expect(linear.session(delegation.sessionId)).toMatchObject({
    activities: [{ content: { type: 'thought' } }, { content: { type: 'response', body: 'Fixed.' } }],
    externalUrls: [
      { label: 'Open in Doorsill', url: `${publicUrl}/channels/${turn.topic.channelId}/topics/${turn.topic.id}` },
    ],
  });
});
