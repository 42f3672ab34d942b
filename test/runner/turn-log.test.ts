import { expect, test, vi } from 'vitest';
import type { LogEntry } from '../../src/client/index.js';
import { Transcript } from '../../src/runner/acp-transcript.js';
import { TurnLog } from '../../src/runner/turn-log.js';
import { logLimits } from '../../src/turns/log-entry.js';

async function batchesOf(work: (log: TurnLog) => void): Promise<LogEntry[][]> {
  const batches: LogEntry[][] = [];
  const log = new TurnLog({ send: async (entries) => void batches.push(entries), onLoss() {} });
  work(log);
  await log.close();
  return batches;
}

test('many chunks go in one call, and a long passage is split with nothing lost', async () => {
  const batches = await batchesOf((log) => {
    for (let count = 0; count < 10_000; count++) log.write('reasoning', '0123456789');
  });
  const texts = batches.flat().map((entry) => ('text' in entry ? entry.text : ''));
  expect(batches).toHaveLength(1);
  expect(texts.join('')).toBe('0123456789'.repeat(10_000));
  expect(texts.every(({ length }) => length <= logLimits.characters)).toBe(true);
});

test.each(['doorsill_ABC-123', '🚪'])('a long passage is not split within %s', async (word) => {
  const batches = await batchesOf((log) => {
    log.write('output', ' '.repeat(15_999) + word.slice(0, 1));
    log.write('output', `${word.slice(1)} end`);
  });
  expect(batches.flat()).toMatchObject([{ text: ' '.repeat(15_999) }, { text: `${word} end` }]);
});

test.each([
  ['entries', 10_000, 'x'],
  ['text', 1000, '€'.repeat(50_000)],
])("a flood of %s stays within the server's limits, and the log says that it is full", async (_, count, text) => {
  const batches = await batchesOf((log) => {
    for (let key = 0; key < count; key++) log.put({ key: String(key), kind: 'output', text });
  });
  expect(batches.flat().length).toBeLessThan(Math.min(count, logLimits.entriesPerTurn));
  expect(batches.flat().at(-1)).toMatchObject({ text: expect.stringContaining('The log is full') });
  for (const batch of batches) {
    expect(batch.length).toBeLessThanOrEqual(logLimits.entriesPerCall);
    expect(Buffer.byteLength(JSON.stringify(batch))).toBeLessThan(5 * 1024 * 1024);
  }
});

test('a batch that is refused is reported, and nothing throws', async () => {
  const onLoss = vi.fn<(error: unknown) => void>();
  const log = new TurnLog({ send: () => Promise.reject(new Error('Refused.')), onLoss });
  log.write('output', 'text');
  await log.close();
  expect(onLoss).toHaveBeenCalledOnce();
});

test('the diff of a large file shows the part that changed', async () => {
  const file = (middle: string) => `${'before\n'.repeat(10_000)}${middle}\n${'after\n'.repeat(10_000)}end`;
  const content = [{ type: 'diff' as const, path: 'big', oldText: file('old'), newText: file('new') }];
  const batches = await batchesOf((log) => new Transcript(log).noteCall({ toolCallId: '1', content }));
  const around = (middle: string) => `before\nbefore\nbefore\n${middle}\nafter\nafter\nafter`;
  expect(batches.flat()).toMatchObject([{ diffs: [{ oldText: around('old'), newText: around('new') }] }]);
});

test('a message that another follows is narration, and an update to an earlier tool call does not cut the reply', async () => {
  let reply = '';
  const batches = await batchesOf((log) => {
    const transcript = new Transcript(log);
    const say = (messageId: string, text: string) =>
      transcript.hear({ sessionUpdate: 'agent_message_chunk', messageId, content: { type: 'text', text } });
    transcript.hear({ sessionUpdate: 'tool_call', toolCallId: '1', title: 'Build' });
    say('a', 'Nearly there.');
    say('b', 'All ');
    transcript.hear({ sessionUpdate: 'tool_call_update', toolCallId: '1', status: 'completed' });
    say('b', 'done.');
    reply = transcript.reply;
  });
  expect(reply).toBe('All done.');
  expect(batches.flat()).toMatchObject([{ title: 'Build', status: 'completed' }, { text: 'Nearly there.' }]);
});
