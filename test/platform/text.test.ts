import fc from 'fast-check';
import { expect, test } from 'vitest';
import { shorten } from '../../src/platform/text.js';

const text = fc.string({ unit: fc.constantFrom('a', 'é', '🙂', '\n'), maxLength: 30 });

test('text within the limit is unchanged', () => {
  fc.assert(
    fc.property(text, fc.nat(3), (given, spare) => {
      expect(shorten(given, given.length + spare)).toBe(given);
    }),
    { seed: 1 },
  );
});

test('longer text keeps as much of its start as fits before an ellipsis, and no half character', () => {
  fc.assert(
    fc.property(text, fc.integer({ min: 1, max: 20 }), (given, limit) => {
      fc.pre(given.length > limit);
      const short = shorten(given, limit);
      expect(short).toBe(`${given.slice(0, short.length - 1)}…`);
      expect([limit - 1, limit]).toContain(short.length);
      expect(short.isWellFormed()).toBe(true);
    }),
    { seed: 1 },
  );
});

test('a cut inside an emoji drops the whole emoji', () => {
  expect([shorten('a🙂bc', 3), shorten('a🙂bc', 4)]).toEqual(['a…', 'a🙂…']);
});
