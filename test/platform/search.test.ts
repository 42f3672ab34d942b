import { expect, test } from 'vitest';
import { excerptOf, hasWords } from '../../src/platform/shared/search.js';

test.each([
  ['Crème Brûlée', 'brulee CREME', true],
  ['creme', 'Cre\u0300me', true],
  ['Łódź Søren', 'soren lodz', true],
  ['Crème', 'creme tart', false],
  ['がっこう', 'かっこう', false],
])('whether %j has the words %j is %s', (text, sought, has) => {
  expect(hasWords(text, sought)).toBe(has);
});

test('an excerpt begins just before the first word that was sought, and has no tags', () => {
  const message = `${'filler '.repeat(50)}<title>the (Café) shut</title>${' more'.repeat(50)}`;
  expect(excerptOf(message, 'cafe')).toBe(`filler filler filler the (Café) shut${' more'.repeat(18)}`);
});

test('an excerpt has no marks of code or bold', () => {
  expect(excerptOf('Run **all** of `npm test`:\n```sh\nls *.ts\n```', 'run')).toBe('Run all of npm test: ls *.ts');
});
