import fc from 'fast-check';
import { expect, test } from 'vitest';
import { answerCharacters, fitAnswer } from '../../src/api/tools/fit-answer.js';

const many = <Item>(length: number, item: (index: number) => Item) => Array.from({ length }, (_, index) => item(index));

test('an answer that fits is given as it is', () => {
  const answer = { description: 'x'.repeat(65_536), conversation: many(6, () => ({ body: 'y'.repeat(65_536) })) };
  expect(fitAnswer(answer)).toBe(answer);
});

test('long texts are cut, and the answer says so', () => {
  const fitted = fitAnswer({ messages: many(20, (position) => ({ position, text: 'x'.repeat(32_000) })) });
  expect(fitted).toEqual({
    shortened: expect.stringContaining('16384 characters'),
    messages: many(20, (position) => ({ position, text: `${'x'.repeat(16_383)}…` })),
  });
});

test('an answer of any size fits, and keeps every entry of its page and the way to the next', () => {
  const sizes = fc.record({ entries: fc.nat(50), checks: fc.nat(600), characters: fc.nat(400) });
  fc.assert(
    fc.property(sizes, ({ entries, checks, characters }) => {
      const current = { checks: many(checks, () => ({ name: 'x'.repeat(characters) })) };
      const fitted = fitAnswer({ subscriptions: many(entries, (id) => ({ id, current })), nextOffset: 50 });
      expect(JSON.stringify(fitted).length).toBeLessThanOrEqual(answerCharacters);
      expect(fitted).toMatchObject({ subscriptions: many(entries, (id) => ({ id })), nextOffset: 50 });
    }),
    { seed: 1, numRuns: 15 },
  );
});
