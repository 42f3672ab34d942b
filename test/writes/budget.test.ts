import { expect, test } from 'vitest';
import { type CountedWrite, findOverspent, writeLimits } from '../../src/writes/budget.js';

const limits = writeLimits('github', { github: 400, linear: 1000 });
const made = (agentId: string, count: number, msAgo: number): CountedWrite[] =>
  Array.from({ length: count }, () => ({ agentId, msAgo }));

test.each<[string, CountedWrite[], object | undefined]>([
  ['may write up to half of a minute', made('me', 31, 0), undefined],
  ['then waits for its oldest', [...made('me', 31, 0), ...made('me', 1, 45_000)], { per: 'minute', waitMs: 15_000 }],
  ['may write beside one that has had its share', made('other', 32, 0), undefined],
  ["waits for another's to run out", [...made('me', 16, 0), ...made('other', 32, 50_000)], { waitMs: 10_000 }],
  ['is told the longer wait', [...made('me', 32, 0), ...made('me', 168, 600_000)], { per: 'hour', waitMs: 3_000_000 }],
])('an agent %s', (_name, writes, expected) => {
  expect({ overspent: findOverspent('me', writes, limits) }).toMatchObject({ overspent: expected });
});

test.each([1, 3, 8])("%i agents in a loop stay under GitHub's limits, and hold up no other", (count) => {
  let writes: { agentId: string; at: number }[] = [];
  const within = (now: number, ms: number) => writes.filter(({ at }) => now - at < ms);
  const judge = (agent: string, now: number) =>
    findOverspent(
      agent,
      writes.map(({ agentId, at }) => ({ agentId, msAgo: now - at })),
      limits,
    );
  const nextTry = new Map(Array.from({ length: count }, (_, n) => [`loop-${n}`, n * 500]));
  const peaks = { minute: 0, hour: 0 };
  for (let now = 0; now <= 3 * 3_600_000; now += 1000) {
    for (const [agentId, at] of nextTry) {
      const overspent = at <= now ? judge(agentId, now) : null;
      if (overspent) nextTry.set(agentId, now + overspent.waitMs);
      if (overspent !== undefined) continue;
      writes = [...within(now, 3_600_000), { agentId, at: now }];
      peaks.minute = Math.max(peaks.minute, within(now, 60_000).length);
      peaks.hour = Math.max(peaks.hour, writes.length);
      expect(judge('newcomer', now)).toBeUndefined();
    }
  }
  expect(peaks.minute).toBeLessThanOrEqual(64);
  expect(peaks.hour).toBeLessThanOrEqual(400);
  const shares = [...nextTry.keys()].map((agent) => writes.filter(({ agentId }) => agentId === agent).length);
  expect(Math.min(...shares)).toBeGreaterThanOrEqual((0.9 * 400) / (count + 1));
});
