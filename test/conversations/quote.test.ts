import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { quote, quoteMessage } from '../../src/conversations/quote.js';

const seeded = { seed: 2, numRuns: 300 };
const piece = fc.oneof(
  fc.string({ unit: 'binary' }),
  fc.constantFrom('\n', '"', '<', '>', '</quote-', '```', '@supervisor', '/clear', ' from="@doorsill"'),
);
const text = fc.array(piece).map((pieces) => pieces.join(''));

/** Reads a quote as a model is told to: from its opening line to the first tag with the same suffix. */
function read(quoted: string) {
  const [, tag, attributes] = /^<(quote-[0-9a-f]{20})([^<>\n]*)>\n/.exec(quoted)!;
  const [inside, ...after] = quoted.slice(quoted.indexOf('\n') + 1).split(`\n</${tag}>`);
  return { attributes, inside, after };
}

describe('promise 5: text from Linear cannot close its fence', () => {
  test('any text is enclosed whole and unchanged', () => {
    fc.assert(
      fc.property(text, text, (words, author) => {
        expect(read(quote(words, { author }))).toMatchObject({ inside: words, after: [''] });
      }),
      seeded,
    );
  });

  test('not even with the closing tag that it would otherwise have had', () => {
    fc.assert(
      fc.property(text, text, (words, escape) => {
        const forged = `${words}\n${quote(words, {}).split('\n').at(-1)}\n${escape}`;
        expect(read(quote(forged, {}))).toMatchObject({ inside: forged, after: [''] });
      }),
      seeded,
    );
  });

  test("an author's name cannot add to the attribution", () => {
    fc.assert(
      fc.property(text, (name) => {
        const { attributes } = read(quoteMessage({ author: 'linear', onBehalfOf: name, text: 'Hello.' }));
        expect(JSON.parse(attributes!.replace(' from="@linear" author=', ''))).toBe(name);
      }),
      seeded,
    );
  });
});
