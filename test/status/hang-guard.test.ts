import { MockActivityEnvironment } from '@temporalio/testing';
import { afterEach, expect, test, vi } from 'vitest';
import { notingHangs, refuseLocallyIfHanging } from '../../src/activities/hang-guard.js';

afterEach(() => void vi.useRealTimers());

test('for ten seconds after a provider hangs, only ordinary activities call it', async () => {
  vi.useFakeTimers({ toFake: ['performance'] });
  const [adapter, other] = [{}, {}];
  const mayCall = (callee: object, isLocal: boolean) =>
    new MockActivityEnvironment({ isLocal })
      .run(async () => refuseLocallyIfHanging(callee))
      .then(
        () => true,
        () => false,
      );
  const failAfter = (ms: number) =>
    notingHangs(adapter, async () => {
      vi.advanceTimersByTime(ms);
      throw new Error('No answer.');
    });

  await expect(failAfter(100)).rejects.toThrow('No answer.');
  expect(await mayCall(adapter, true)).toBe(true);
  await expect(failAfter(3000)).rejects.toThrow('No answer.');
  expect([await mayCall(adapter, true), await mayCall(adapter, false), await mayCall(other, true)]).toEqual([
    false,
    true,
    true,
  ]);
  vi.advanceTimersByTime(10_000);
  expect(await mayCall(adapter, true)).toBe(true);
});
