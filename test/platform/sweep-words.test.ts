import { expect, test } from 'vitest';
import { failedLines, sweepHeadline } from '../../src/platform/shared/sweep-words.js';

const clean = {
  total: 2,
  targets: 2,
  diffs: 0,
  recovered: 0,
  catchUps: 0,
  failures: 0,
  cutShort: {},
  healed: [],
  failed: [],
};
const refused = { subject: 'acme/shop#1', detail: 'Not found.' };

test.each([
  [{}, 'Nothing was missed'],
  [{ diffs: 2, catchUps: 1 }, '2 missed changes, 1 catch-up'],
  [{ targets: 0, cutShort: { github: 'Rate limit.' } }, 'Incomplete: 2 of 2 not checked'],
  [{ targets: 1, diffs: 1 }, 'Incomplete: 1 of 2 not checked, 1 missed change'],
  [{ failures: 1 }, 'Incomplete: 1 failed read'],
  [{ failed: [refused] }, 'Incomplete'],
  [{ cutShort: { github: 'Rate limit.' } }, 'Incomplete'],
])('a sweep with %j is headed %j', (outcome, headline) => {
  expect(sweepHeadline({ ...clean, ...outcome })).toBe(headline);
});

test('a sweep says why each read failed, how many more did, and what it left', () => {
  expect(failedLines({ ...clean, failures: 3, failed: [refused], cutShort: { linear: 'It is down.' } })).toEqual([
    'Could not read acme/shop#1: Not found.',
    'And 2 more.',
    'The rest of linear is left: It is down.',
  ]);
});
