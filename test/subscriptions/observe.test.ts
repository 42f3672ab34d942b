import { expect, test } from 'vitest';
import { emptySnapshot } from '../../src/providers/snapshot.js';
import { observe } from '../../src/subscriptions/observe.js';
import { gist } from '../support/forge-subjects.js';

const fields = { title: 'Old', head: 'a', state: { state: 'open' }, labels: [{ id: '1', name: 'bug' }] };
const comment = (id) => ({ id, body: id, at: 20, by: {} });
const review = (verdict) => ({ ...comment('r'), verdict });
const checks = (state, headSha = 'a') => ({ headSha, state, checks: [{ id: '1', name: 'test', state }] });
const webhook = (at, changed, more = {}) => ({ at, fields: changed, ...more });
const read = (ticket, at, changed, more = {}) => ({
  ...webhook(at, { ...fields, ...changed }, more),
  read: { part: 'whole', ticket, basis: fields },
});

function after(observations) {
  let last = observe(emptySnapshot({ repo: 'a/b', number: 1, url: 'url' }), read(1, 10, {}));
  for (const observation of observations) last = observe(last.snapshot, observation);
  return last;
}

test.each([
  ['a newer field is news', [webhook(20, { title: 'New' })], ['update title=New']],
  ['an older field is not', [webhook(5, { title: 'New' })], []],
  ['nor is the same text with other line ends', [webhook(20, { title: 'Old\r\n' })], []],
  ['nor a renamed label', [webhook(20, { labels: [{ id: '1', name: 'fault' }] })], []],
  ['nor the first sight of a field', [webhook(20, { body: 'Words' })], []],
  ['a read settles a tie', [read(2, 10, { title: 'New' })], ['update title=New']],
  ['unless a webhook came while it ran', [webhook(20, { title: 'Hook' }), read(2, 20, { title: 'Read' })], []],
  ['a merge is news however old', [webhook(5, { state: { state: 'merged' } })], ['state merged']],
  ['and is never undone', [webhook(20, { state: { state: 'merged' } }), webhook(30, { state: { state: 'open' } })], []],
  ['a comment is news', [webhook(20, {}, { comments: [comment('c'), comment('c')] })], ['comment c']],
  ['only once', [webhook(20, {}, { comments: [comment('c')] }), read(2, 20, {}, { comments: [comment('c')] })], []],
  [
    'a dismissal is news',
    ['approved', 'dismissed'].map((one) => webhook(20, {}, { reviews: [review(one)] })),
    ['review dismissed r'],
  ],
  [
    'a verdict after its dismissal is not',
    ['dismissed', 'approved'].map((one) => webhook(20, {}, { reviews: [review(one)] })),
    [],
  ],
  ['failed checks are news', [read(2, 10, {}, { checks: checks('failure') })], ['checks failure test']],
  ['pending checks are not', [read(2, 10, {}, { checks: checks('pending') })], []],
  ["nor are another head's", [read(2, 10, {}, { checks: checks('failure', 'b') })], []],
  ['a conflict is news', [read(2, 10, {}, { conflict: true })], ['update mergeConflict=true']],
])('%s', (_rule, observations, news) => {
  expect(after(observations).changes.map(({ notice }) => gist(notice))).toEqual(news);
});

test('a webhook that differs at the same instant changes nothing, and calls for a read', () => {
  expect(after([webhook(10, { title: 'New' })])).toMatchObject({ tied: true, snapshot: { fields: { title: 'Old' } } });
});

test('a read that a later one overtook is thrown away', () => {
  expect(after([read(3, 10, {}), read(2, 20, { title: 'New' })])).toBeNull();
});

test("a push forgets the last head's checks and conflict", () => {
  const { snapshot } = after([
    read(2, 10, {}, { checks: checks('failure'), conflict: true }),
    webhook(20, { head: 'b' }),
  ]);
  expect([snapshot.checks, snapshot.conflict]).toEqual([undefined, undefined]);
});
