import { tmpdir } from 'node:os';
import { expect, test, vi } from 'vitest';
import { Conversations } from '../../src/runner/conversations.js';

test('past the limit on idle agents the longest idle is closed, and closing all leaves none', async () => {
  const conversations = new Conversations({ idle: 2, keepWarmSeconds: 3600 });
  const events: string[] = [];
  for (const topic of ['a', 'b', 'a', 'c']) {
    const conversation = { alive: true, answer: async () => '', close: async () => void events.push(`close ${topic}`) };
    const open = async (warm) =>
      warm ?? (events.push(`open ${topic}`), { conversation, workspace: { directory: tmpdir() } });
    await conversations.use(topic, open, async () => undefined);
  }
  await conversations.closeAll();
  expect(events).toEqual(['open a', 'open b', 'open c', 'close b', 'close a', 'close c']);
});

test('an agent with background work outlasts --keep-warm and quieter agents, but not the time limit', async () => {
  vi.useFakeTimers();
  const events: string[] = [];
  const onWorkLost = (topic: string) => void events.push(`lost ${topic}`);
  const conversations = new Conversations({ idle: 2, keepWarmSeconds: 10, backgroundSeconds: 60, onWorkLost });
  for (const topic of ['busy', 'a', 'b']) {
    const close = async () => void events.push(`close ${topic}`);
    const conversation = { alive: true, hasBackgroundWork: topic === 'busy', answer: async () => '', close };
    await conversations.use(
      topic,
      async () => ({ conversation, workspace: { directory: tmpdir() } }),
      async () => undefined,
    );
  }
  await vi.advanceTimersByTimeAsync(69_000);
  expect(events).toEqual(['close a', 'close b']);
  await vi.advanceTimersByTimeAsync(1000);
  expect(events.slice(2)).toEqual(['lost busy', 'close busy']);
});
