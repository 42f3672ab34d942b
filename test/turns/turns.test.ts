import fc from 'fast-check';
import { expect, test } from 'vitest';
import { itemsForTurn, turnLimits } from '../../src/turns/turn.js';

const item = (sizeBytes: number, failedAttempts = 0) => ({ sizeBytes, failedAttempts });
type Item = ReturnType<typeof item>;

const anyItem = fc.record({ sizeBytes: fc.nat(turnLimits.bytes * 2), failedAttempts: fc.nat(4) });
const easyItem = fc.record({ sizeBytes: fc.nat(8000), failedAttempts: fc.nat(1) });
const inbox = fc.array(fc.oneof({ arbitrary: easyItem, weight: 30 }, { arbitrary: anyItem, weight: 1 }), {
  minLength: 1,
  maxLength: 120,
  size: 'max',
});

const mayGoTogether = (items: Item[]): boolean =>
  items.length <= turnLimits.items &&
  items.reduce((sum, { sizeBytes }) => sum + sizeBytes, 0) <= turnLimits.bytes &&
  items.every(({ failedAttempts }) => failedAttempts < 2);

test('a turn is the longest run of leading items that may go together, or else the first alone', () => {
  fc.assert(
    fc.property(inbox, (pending) => {
      const longest = pending.findLastIndex((_item, index) => mayGoTogether(pending.slice(0, index + 1))) + 1;
      expect(itemsForTurn(pending)).toEqual(pending.slice(0, Math.max(longest, 1)));
    }),
    { seed: 1, numRuns: 300 },
  );
});

test.each<[string, Item[], number]>([
  ['an empty inbox', [], 0],
  ['items that fill the cap exactly', [item(turnLimits.bytes - 1), item(1), item(1)], 2],
  ['an item over the cap', [item(turnLimits.bytes + 1), item(0)], 1],
  ['items that failed once', [item(1, 1), item(1, 1), item(1)], 3],
  ['an item that failed twice, in front', [item(1, 2), item(1)], 1],
  ['an item that failed twice, behind', [item(1), item(1, 2), item(1)], 1],
])('the turn for %s has the right length', (_name, pending, length) => {
  expect(itemsForTurn(pending)).toHaveLength(length);
});
