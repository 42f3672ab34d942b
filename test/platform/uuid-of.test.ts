import fc from 'fast-check';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { uuidOf } from '../../src/platform/digest.js';

const seeded = { seed: 2, numRuns: 300 };

test('any cause gives a version 4 UUID', () => {
  fc.assert(
    fc.property(fc.array(fc.string({ unit: 'binary' })), (cause) => {
      expect(z.uuidv4().safeParse(uuidOf(...cause)).success).toBe(true);
    }),
    seeded,
  );
});

test('two causes share an ID only when they are the same, however their parts divide', () => {
  const cause = fc.array(fc.string({ unit: fc.constantFrom('a', '/', ',', '"'), maxLength: 2 }), { maxLength: 2 });
  fc.assert(
    fc.property(cause, cause, (one, other) => {
      expect(uuidOf(...one) === uuidOf(...other)).toBe(
        one.length === other.length && one.join('|') === other.join('|'),
      );
    }),
    {
      ...seeded,
      examples: [
        [
          ['a/', 'a'],
          ['a', '/a'],
        ],
      ],
    },
  );
});

test('an ID stays the same across releases, so that an upgrade repeats no write', () => {
  expect(uuidOf('session', 'received')).toMatchInlineSnapshot(`"97093ffd-f750-47e4-8916-caae9fe3c975"`);
});
