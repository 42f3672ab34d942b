import { tmpdir } from 'node:os';
import { expect, test } from 'vitest';
import { Conversations } from '../../src/runner/conversations.js';

test('past the limit on idle agents the longest idle is closed, and closing all leaves none', async () => {
  const conversations = new Conversations({ idle: 2, keepWarmSeconds: 3600 });
  const events: string[] = [];
  for (const topic of ['a', 'b', 'a', 'c']) {
    const conversation = { alive: true, answer: async () => '', close: async () => void events.push(`close ${topic}`) };
    const open = async () => (events.push(`open ${topic}`), { conversation, workspace: { directory: tmpdir() } });
    await conversations.use(topic, open, async () => undefined);
  }
  await conversations.closeAll();
  expect(events).toEqual(['open a', 'open b', 'open c', 'close b', 'close a', 'close c']);
});
