import { expect, onTestFinished, test, vi } from 'vitest';
import { forgeEventHolder } from '../../src/ingress/forge-events.js';
import { pace, pacer } from '../../src/ingress/pace.js';
import { laneOptions } from '../../src/platform/temporal/lanes.js';

const { burst, gapMs, longestDelayMs } = pace;
const flood = (delayFor: ReturnType<typeof pacer>, count: number, now = 0) =>
  Array.from({ length: count }, () => delayFor('acme/shop#1', now));

test("a party's events past its burst are spread out in their order, and another party's are not", () => {
  const delayFor = pacer();
  expect(flood(delayFor, burst + 3)).toEqual([...Array(burst).fill(0), gapMs, 2 * gapMs, 3 * gapMs]);
  expect(delayFor('acme/shop#2', 0)).toBe(0);
  expect(flood(delayFor, 1, gapMs)).toEqual([3 * gapMs]);
});

test('events that come no faster than the pace are never put off', () => {
  const delayFor = pacer();
  expect(Math.max(...Array.from({ length: 1000 }, (_, index) => delayFor('acme/shop#1', index * gapMs)))).toBe(0);
});

test('no event is put off without end, and a party that has rested has its whole burst again', () => {
  const delayFor = pacer();
  expect(flood(delayFor, 100_000).at(-1)).toBe(longestDelayMs);
  expect(flood(delayFor, burst + 1, longestDelayMs + burst * gapMs).slice(-2)).toEqual([0, gapMs]);
});

test("a commit's statuses past the burst start late, last and not eagerly, and another commit's do not", async () => {
  vi.useFakeTimers({ toFake: ['performance'] });
  onTestFinished(() => void vi.useRealTimers());
  const start = vi.fn<(type: string, options: object) => Promise<void>>(async () => undefined);
  const temporal = { workflow: { start }, withDeadline: (_at: number, call: () => unknown) => call() };
  // With no database to ask, every event counts as watched.
  const hold = forgeEventHolder({ query: () => Promise.reject(new Error('Away.')) } as never, temporal as never);
  for (const headSha of [...Array<string>(burst + 1).fill('aaa'), 'bbb'])
    await hold('id', { provider: 'github', name: 'status', subject: 'acme/shop', checks: { headSha } }, 9000);

  const [late, other] = start.mock.calls.slice(-2).map(([, options]) => options);
  expect(late).toMatchObject({ startDelay: gapMs, priority: { priorityKey: 5, fairnessKey: 'acme/shop@aaa' } });
  expect(late).not.toHaveProperty('requestEagerStart');
  expect(other).toMatchObject({ requestEagerStart: true, priority: { priorityKey: 3, fairnessKey: 'acme/shop@bbb' } });
});

test.each(['a'.repeat(140), '🙂'.repeat(100)])('a long name gives a fairness key that Temporal takes', (name) => {
  const keyOf = (artifact: string) => laneOptions('forge', 'id', '', { artifact }).priority.fairnessKey!;
  expect(Buffer.byteLength(keyOf(`${name}#1`))).toBe(64);
  expect(keyOf(`${name}#1`)).not.toBe(keyOf(`${name}#2`));
});

test.each([
  [{ provider: 'linear', artifact: 'ENG-512' }, 'ENG'],
  [{ provider: 'github', artifact: 'acme/shop-2#7' }, 'acme/shop-2'],
  [{ provider: 'linear', artifact: 'ENG-512', agent: 'ada' }, '@ada'],
  [{ provider: 'linear', artifact: '0b2f7c1e-5d3a-4c8b-9e6f-123456789012' }, 'linear'],
  [{}, 'others'],
])('a prompt or turn labelled %j shares the party %s', (labels, party) => {
  expect(laneOptions('prompts', 'id', '', labels).priority.fairnessKey).toBe(party);
});
