import { expect, test } from 'vitest';
import { chooseListener } from '../../src/writes/listener.js';

test.each([
  ['outside any topic goes to its writer', false, null, 'writer'],
  ["by a topic's agent stays with it", true, { agentId: 'writer', writerCanSee: true }, 'writer'],
  ['follows a topic that was handed off', true, { agentId: 'next', writerCanSee: false }, 'next'],
  ['follows it even if the writer is still a guest there', true, { agentId: 'next', writerCanSee: true }, 'next'],
  ['by a guest stays with the guest', false, { agentId: 'host', writerCanSee: true }, 'writer'],
  ["by a guest that has left goes to the topic's agent", false, { agentId: 'host', writerCanSee: false }, 'host'],
])('news of a write %s', (_rule, asTopicAgent, topic, listener) => {
  expect(chooseListener({ writerId: 'writer', asTopicAgent, topic })).toBe(listener);
});
