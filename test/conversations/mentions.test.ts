import fc from 'fast-check';
import { expect, test } from 'vitest';
import { completeMention, isForOthers, mentionedHandles } from '../../src/platform/shared/mentions.js';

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
  ['- Next:\n\n    @ada runs it', ['ada']],
  ['Over to\n    @ada', ['ada']],
  ['- ```\n  @bo\n  ```\n\n@ada', ['ada']],
  ['A stray `\n\n@ada and another `', ['ada']],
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
  'Run:\n\n    @ada\n    @bo',
  '`git blame\n@ada`',
  '- > @ada said so',
  '\\@ada',
  'https://example.com/?by=@ada and [this](#@ada)',
])('%j mentions nobody', (text) => {
  expect(mentionedHandles(text)).toEqual([]);
});

test.each([
  ['@api', ['api', 'api-billing', 'rapid']],
  ['Ask (@API-', ['api-billing']],
  ['@', ['rapid', 'api-billing', 'api']],
  ['@api ', []],
  ['ada@api', []],
  ['```\n@api', []],
])('%j is completed by %j', (text, offered) => {
  expect(completeMention(text, ['rapid', 'api-billing', 'api'])).toEqual(offered);
});

test.each([
  ['@bob what do you think?', true],
  ['@ada and @bob: CSV.', false],
  ['CSV, as `@bob` has it.', false],
])('that %j is for others than ada is %j', (text, expected) => {
  expect(isForOthers(text, 'ada')).toBe(expected);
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
