import { expect, onTestFinished, test, vi } from 'vitest';
import { TurnClock } from '../../src/runner/turn-clock.js';

test('overlapping waits for a person do not count, and the work on both sides of them adds up', async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const onTimeUp = vi.fn<() => void>();
  const clock = new TurnClock(10, onTimeUp);
  const wait = (seconds: number) => clock.pausedFor(() => new Promise((done) => setTimeout(done, seconds * 1000)));

  await vi.advanceTimersByTimeAsync(6000);
  await Promise.all([wait(50), wait(100), vi.advanceTimersByTimeAsync(103_999)]);
  expect(onTimeUp).not.toHaveBeenCalled();
  await vi.advanceTimersByTimeAsync(1);
  expect(onTimeUp).toHaveBeenCalledOnce();
});
