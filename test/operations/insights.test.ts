import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Fact } from '../../src/operations/insights/fact.js';
import { periodOf, spanOf, stepsOf } from '../../src/operations/insights/period.js';
import { tally } from '../../src/operations/insights/tally.js';
import { figureWords, spanWords } from '../../src/platform/shared/insight-words.js';

const place = { topicId: 'a', agent: 'ada', repos: [] };
const span = { since: 0, until: 100_000 };

test('time waited is the number of seconds in which each topic had any wait', () => {
  const second = fc.integer({ min: -20, max: 120 });
  const waits = fc.array(fc.tuple(fc.constantFrom('a', 'b'), second, fc.nat(40)));
  const property = fc.property(waits, (all) => {
    const facts = all.map(([topicId, from, length]): Fact => ({
      ...place,
      topicId,
      kind: 'waited',
      reason: 'answer',
      at: from * 1000,
      until: (from + length) * 1000,
    }));
    const seconds = all.flatMap(([topic, from, length]) =>
      Array.from({ length }, (_, index) => from + index).flatMap((at) => (at >= 0 && at < 100 ? topic + at : [])),
    );
    expect(tally(facts, span, -Infinity).secondsWaitingForPeople).toBe(new Set(seconds).size);
  });
  fc.assert(property, { seed: 19 });
});

test('with nothing to measure, counts are 0 and the rest are null', () => {
  const none = tally([], span, -Infinity);
  expect(none).toMatchObject({ workTaken: 0, secondsWaitingForPeople: 0, secondsToMerge: null, costUsd: null });
  expect([figureWords(none, 'turnsPerMerge'), figureWords(none, 'costPerMergeUsd')]).toEqual(['–', '–']);
});

test('a merge whose turns were never recorded has unknown turns and cost, and makes a mean a lower bound', () => {
  const merge = { ...place, kind: 'merged', at: 1, seconds: 1, followsMerge: false, turnsWithoutCost: 0 } as const;
  const lost = { ...merge, turns: 0, costUsd: null };
  const words = (facts: Fact[]) =>
    (['turnsPerMerge', 'costPerMergeUsd'] as const).map((name) => figureWords(tally(facts, span, -Infinity), name));
  expect(words([lost])).toEqual(['unknown', 'unknown']);
  expect(words([lost, { ...merge, turns: 3, costUsd: 5 }])).toEqual(['≥ 1.5', '≥ $2.50']);
  expect(words([{ ...merge, turns: 1, costUsd: 0 }])).toEqual(['1', '$0.00']);
});

test('waits from before they were recorded are unknown', () => {
  expect(tally([], span, span.until)).toMatchObject({
    secondsWaitingForPeople: null,
    secondsWaitingFor: { answer: 0, review: null, release: null },
  });
});

test('the period is the last 30 days of UTC by default', () => {
  expect(periodOf(spanOf({}, Date.parse('2025-03-31T13:00:00Z')))).toEqual({
    since: '2025-03-02T00:00:00.000Z',
    until: '2025-04-01T00:00:00.000Z',
  });
});

test('the steps of any period cover it exactly, meet at midnights, and are at most 92', () => {
  const property = fc.property(
    fc.nat(2e9),
    fc.integer({ min: 1, max: 2e7 }),
    fc.constantFrom(1, 1e3, 1e6),
    (start, length, unit) => {
      const [since, until] = [start * 1000, start * 1000 + length * unit];
      const steps = stepsOf({ since, until });
      expect([since, ...steps.map((step) => step.until)]).toEqual([...steps.map((step) => step.since), until]);
      expect(steps.slice(1).filter((step) => step.since % 86_400_000 !== 0 || step.since >= step.until)).toEqual([]);
      expect(steps.length).toBeLessThanOrEqual(92);
    },
  );
  fc.assert(property, { seed: 19 });
});

test('a span is told in at most two units', () => {
  expect([0, 59, 3599, 5400, 86_399, 129_600].map(spanWords)).toEqual([
    '0 s',
    '59 s',
    '1 h',
    '1 h 30 min',
    '1 d',
    '1 d 12 h',
  ]);
});
