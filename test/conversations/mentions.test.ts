import fc from 'fast-check';
import { expect, test } from 'vitest';
import { mentionedHandles } from '../../src/conversations/mentions.js';

test.each([
  ['@ada', ['ada']],
  ['Thanks, @Ada and @ADA.', ['ada']],
  ["(@ada), **@bo-2**: @cy_3's turn?", ['ada', 'bo-2', 'cy_3']],
  ['```\n@bo\n```\n@ada', ['ada']],
  ['> @bo said so\r\n\r\n@ada', ['ada']],
  ['`@bo` @ada `@cy`', ['ada']],
  ['请@ada看一下', ['ada']],
  ['A stray ` and @ada', ['ada']],
  ['```npm test``` passes, @ada', ['ada']],
])('%j mentions %j', (text, handles) => {
  expect(mentionedHandles(text)).toEqual(handles);
});

test.each([
  'ada@example.com',
  'josé@ada.example',
  '@adaña',
  'npm install @ada/sdk',
  'https://example.com/@ada',
  '@ @-ada @@ada',
  '~~~\n@ada\n~~~',
  '```ts\n@ada, and the fence never closes',
  '``@ada``',
  '````md\n```\n@ada\n```\n````',
  '1. Run:\n\n    ```\n    @ada\n    ```',
])('%j mentions nobody', (text) => {
  expect(mentionedHandles(text)).toEqual([]);
});

const handles = fc.array(fc.stringMatching(/^[a-z0-9][a-z0-9_-]{0,63}$/));

test('every handle that an agent can have is found in prose, once and in order', () => {
  fc.assert(
    fc.property(handles, fc.constantFrom(' ', ', ', '\n', '. And '), (names, between) => {
      expect(mentionedHandles([...names, ...names].map((name) => `@${name}`).join(between))).toEqual([
        ...new Set(names),
      ]);
    }),
    { seed: 1 },
  );
});

test('no text mentions anybody once each of its lines is quoted', () => {
  const line = fc.string({ unit: fc.constantFrom('@ada', ' ', '`', '```', '~~~', '>', 'x') });
  fc.assert(
    fc.property(fc.array(line), (lines) => {
      expect(mentionedHandles(lines.map((text) => `> ${text}`).join('\n'))).toEqual([]);
    }),
    { seed: 1 },
  );
});

// At this size, quadratic work would outlast the test.
test.each(['@', '@a', 'a-', '`', '`a', '``a`', '```\n', '~~~\n```\n', '>', '\n', ' '])(
  'a reply of 5 MiB of %j is read to its end',
  (unit) => {
    const filler = unit.repeat((5 * 1024 * 1024) / unit.length);
    expect(mentionedHandles(`@ada\n\n@x${filler}/`)).toContain('ada');
  },
);
