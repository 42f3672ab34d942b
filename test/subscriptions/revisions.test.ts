import { expect, test } from 'vitest';
import { emptySnapshot, revisionOf } from '../../src/providers/snapshot.js';
import { observe } from '../../src/subscriptions/observe.js';

test('a comment and a review that were stored with fewer details are no news when read with more', () => {
  const said = { url: 'url', author: 'bob', body: 'Why?', at: 1, by: {} };
  const comment = { ...said, id: 'inline/1', path: 'a.ts', line: 4 };
  const review = { ...said, id: '2', verdict: 'approved' } as const;
  const empty = emptySnapshot({ repo: 'acme/shop', number: 1, url: 'url' });
  const { snapshot: stored } = observe(empty, { at: 1, fields: {}, comments: [comment], reviews: [review] })!;
  const { snapshot, changes } = observe(stored, {
    at: 1,
    fields: {},
    comments: [{ ...comment, startLine: 2, side: 'new', commit: 'abc', replyTo: 'inline/0', outdated: true }],
    reviews: [{ ...review, commit: 'abc' }],
  })!;
  expect([changes, revisionOf(snapshot)]).toEqual([[], revisionOf(stored)]);
});
