import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fitForLinear } from '../../../src/providers/linear/fit.js';

const limit = 250_000;
const link = 'https://doorsill.example.com/channels/1/topics/2';

test("a reply of exactly Linear's limit is sent as it is", () => {
  expect(fitForLinear('x'.repeat(limit), link) === 'x'.repeat(limit)).toBe(true);
});

test('a longer reply keeps its start, ends in the link, and is never cut inside a character', () => {
  const character = fc.constantFrom('x', 'é', '😀');
  fc.assert(
    fc.property(fc.string({ maxLength: 3 }), character, fc.webUrl(), (start, filler, url) => {
      const reply = start + filler.repeat(limit + 1);
      const fitted = fitForLinear(reply, url);

      expect(fitted.length).toBeLessThanOrEqual(limit);
      expect(fitted.endsWith(`](${url})`)).toBe(true);
      expect(fitted.isWellFormed()).toBe(true);
      expect(fitted.startsWith(reply.slice(0, limit - 1000))).toBe(true);
    }),
    { seed: 2, numRuns: 50 },
  );
});

test('it ends with a whole paragraph, if one ends near the limit', () => {
  const fitted = fitForLinear('One line.\nAnother line.\n\n'.repeat(limit / 10), link);
  expect(fitted.slice(-200)).toMatch(/Another line\.\n\n\[[^\n]+\)$/);
});

test.each(['```', '~~~~'])('a code block that %s opened is closed before the link', (fence) => {
  const fitted = fitForLinear(`${fence}\n${'code\n'.repeat(limit)}${fence}`, link);
  expect(fitted.length).toBeLessThanOrEqual(limit);
  expect(fitted.slice(-200)).toContain(`code\n${fence}\n\n[`);
});
