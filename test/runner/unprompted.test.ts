import { expect, test, vi } from 'vitest';
import { UnpromptedWork } from '../../src/runner/acp-unprompted.js';

function watch(isWorking: boolean) {
  vi.useFakeTimers();
  const work = new UnpromptedWork(isWorking);
  const state = { isWaiting: false, hasEnded: false };
  void work.ended(() => state.isWaiting, new AbortController().signal).then(() => (state.hasEnded = true));
  const hasEndedAfter = async (seconds: number) => (await vi.advanceTimersByTimeAsync(seconds * 1000), state.hasEnded);
  return { work, state, hasEndedAfter };
}

test('the work of an agent that reports its state ends when it says so, however long it is silent', async () => {
  const { work, hasEndedAfter } = watch(true);
  expect(await hasEndedAfter(600)).toBe(false);
  work.notice({ is: 'idle' });
  expect(await hasEndedAfter(0)).toBe(true);
});

test("any other agent's work ends after five silent seconds in which it waits for nothing", async () => {
  const { work, state, hasEndedAfter } = watch(false);
  expect(await hasEndedAfter(4)).toBe(false);
  state.isWaiting = true;
  work.notice();
  expect(await hasEndedAfter(600)).toBe(false);
  state.isWaiting = false;
  work.notice();
  expect([await hasEndedAfter(4), await hasEndedAfter(1)]).toEqual([false, true]);
});
