// Temporal starts a new attempt when one is overdue, and cannot stop the old one.
import { randomUUID } from 'node:crypto';
import { afterEach, expect, test, vi } from 'vitest';
import { turnAnswer } from '../../src/status/update.js';
import { queueUpdate } from '../../src/status/updates.js';
import { holding } from '../support/held-locks.js';
import { sessionScenes } from '../support/session-scenes.js';
import { toyLane } from '../support/toy-lane.js';

const tries: { originId: string; kind: string; timeoutMs: number }[] = [];
const lane = await toyLane({
  settleMs: 12_000,
  send: async ({ id }, { kind }, timeoutMs) => void tries.push({ originId: id, kind, timeoutMs }),
});
await sessionScenes(lane).newAgent();
afterEach(() => void vi.useRealTimers());

/** That many attempts have read that an answer is due, and `meanwhile` comes before any of them goes on. */
async function triesOfAnswer(attempts: number, meanwhile = () => {}) {
  const [sessionId, writtenAt] = [randomUUID(), new Date().toISOString()];
  const prompt = { key: randomUUID(), role: 'mention', text: 'Fix it.', author: 'Ann', commentId: null, writtenAt };
  const origin = { provider: 'github', sessionId, sessionBeganAt: writtenAt, thread: { rootId: sessionId } };
  await lane.deliverEvent({ ...origin, creatorId: 'ann', issue: null, prompt });
  await lane.send();
  await queueUpdate(lane.db, [sessionId], turnAnswer(randomUUID(), 'lead', 'Done.'));
  await lane.wake({ originIds: [sessionId] });

  const lock = `SELECT FROM origin_updates WHERE session_id = '${sessionId}' FOR UPDATE`;
  const sending = await holding(lane.db, lock, async (blocked) => {
    const begun = Array.from({ length: attempts }, () => lane.send());
    await blocked(attempts);
    meanwhile();
    return begun;
  });
  await Promise.all(sending);
  return tries.filter(({ originId, kind }) => originId === sessionId && kind === 'answer');
}

test('promise 2: of two attempts that overlap, one sends the answer', async () => {
  expect(await triesOfAnswer(2)).toHaveLength(1);
});

test('an attempt that Postgres held up has only what is left of its time, since the next may have begun', async () => {
  vi.useFakeTimers({ toFake: ['performance'] });
  const [late] = await triesOfAnswer(1, () => void vi.advanceTimersByTime(60_000));
  expect(late!.timeoutMs).toBeLessThan(0);
});
