import { expect, test } from 'vitest';
import { SteerRelay } from '../../src/runner/acp-steering.js';
import { Steering } from '../../src/runner/steering.js';

test.each([
  [['noteWork'], ['item']],
  [['noteWork', 'noteDenial'], []],
  [['noteWork', 'noteDenial', 'noteWork'], ['item']],
  [['noteWork', 'noteToolResult', 'noteDenial'], ['item']],
])('after %j, an agent that can drop a steer has heard %j', async (steps, heard) => {
  const answers = [Promise.resolve({ items: [{ id: 'item' }], prompt: 'Use tabs.' })];
  let isPassedIn = false;
  const link = { persist: () => answers.pop() ?? new Promise(() => {}) };
  const steering = new Steering(link, 'turn', { write: () => (isPassedIn = true), endPassages() {} });
  const agent = { steer: async () => 'injected', known: { dropsLateSteers: true } };
  const relay = new SteerRelay(agent, 'session', steering, new AbortController().signal);
  await expect.poll(() => isPassedIn).toBe(true);
  for (const step of steps) relay[step]();
  expect(steering.heard).toEqual(heard);
});
