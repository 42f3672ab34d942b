import { randomUUID } from 'node:crypto';
import { expect, test } from 'vitest';
import { said, sessionScenes } from '../support/session-scenes.js';
import { toyLane } from '../support/toy-lane.js';

const told: string[] = [];
const lane = await toyLane({ send: async ({ id }, { kind }) => void told.push(`${id} ${kind}`) });

async function write(text: string, role = 'mention') {
  const writtenAt = new Date().toISOString();
  const prompt = { key: randomUUID(), role, text, author: 'Ann', authorId: 'ann', commentId: null, writtenAt };
  const origin = { provider: 'github', sessionId: 'toy', sessionBeganAt: writtenAt, thread: { rootId: '1' } };
  await lane.deliverEvent({ ...origin, creatorId: 'ann', issue: null, prompt });
  await lane.send();
}

test('an origin needs only an adapter to be acknowledged, asked, answered and stopped', async () => {
  const agent = await sessionScenes(lane).newAgent();
  await write('Fix it.');
  const turn = await agent.take();
  expect(turn.items).toMatchObject([{ message: { author: 'toy', text: 'Fix it.', onBehalfOf: 'Ann' } }]);
  await agent.ask(turn, { text: 'Which?', options: [] });
  await agent.complete(turn);
  await write('That one.', 'follow-up');
  expect(said(await agent.answer())).toEqual(['That one.']);
  await write('More.', 'follow-up');
  await write('', 'stop');

  expect(told.map((one) => one.replace('toy ', ''))).toEqual([
    'received',
    'link',
    'working',
    'question',
    'working',
    'answer',
    'stopped',
  ]);
  expect(await agent.poll()).toBeUndefined();
  expect(lane.linear.requests.filter(({ operation }) => /Create|Update/.test(operation))).toEqual([]);
});
