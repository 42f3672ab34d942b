import { expect, test } from 'vitest';
import { emptySnapshot } from '../../src/providers/snapshot.js';
import { observe } from '../../src/subscriptions/observe.js';
import { readinessOf } from '../../src/subscriptions/readiness.js';

const empty = emptySnapshot({ repo: 'acme/shop', number: 1, url: '' });
const open = { ...empty, fields: { ...empty.fields, state: { state: 'open' }, head: 'a' }, mergeState: 'clean' };
const states = { success: 'success', skipped: 'success', failure: 'failure' };
/** A star marks one that is required. */
const checks = (...details) => ({
  checks: {
    headSha: 'a',
    checks: details.map((word) => {
      const detail = word.replace('*', '');
      return { detail, state: states[detail] ?? 'pending', required: word.endsWith('*') || undefined };
    }),
  },
});
const review = (verdict) => ({ reviews: { 1: { verdict, author: 'bob', at: 0 } } });

test.each([
  [checks('success', 'skipped'), {}, 'ready'],
  [checks('success'), { hasWork: true }, 'working'],
  [checks('success', 'failure'), {}, 'waiting_for_checks'],
  [checks('success', 'cancelled'), {}, 'waiting_for_checks'],
  [checks('success', 'expected*'), {}, 'waiting_for_checks'],
  [checks('success*', 'queued'), {}, 'waiting_for_checks'],
  [checks('success*', 'failure', 'cancelled'), {}, 'ready'],
  [checks(), { hasNewHead: true }, 'waiting_for_checks'],
  [checks(), {}, 'ready'],
  [{ mergeState: undefined }, {}, 'waiting_for_checks'],
  [{ isQueued: true }, {}, 'waiting_for_checks'],
  [{ conflict: true }, {}, 'waiting_for_review'],
  [{ mergeState: 'behind' }, {}, 'waiting_for_review'],
  [{ mergeState: 'blocked', ...review('approved') }, {}, 'waiting_for_review'],
  [review('changes_requested'), {}, 'waiting_for_review'],
  [{ isReviewRequested: true }, {}, 'waiting_for_review'],
  [{ isReviewRequested: true, ...review('approved') }, {}, 'ready'],
  [{ fields: { ...open.fields, draft: true } }, {}, 'waiting_for_review'],
  [{ fields: { ...open.fields, state: { state: 'merged' } } }, { hasWork: true }, undefined],
])('%j with %j is %s', (snapshot, facts, state) => {
  expect(readinessOf({ snapshot: { ...open, ...snapshot }, ...facts })?.state).toBe(state);
});

test('a conflict is told once while it lasts, and an answer that is old or for another head changes nothing', () => {
  let snapshot = open;
  function look(ticket, conflict, headSha = 'a') {
    const read = { part: 'merge', ticket, basis: {} };
    const observed = observe(snapshot, { at: 0, fields: {}, read, conflict, queue: { headSha, isQueued: false } });
    snapshot = observed?.snapshot ?? snapshot;
    return observed?.changes.length ?? 0;
  }
  const told = [
    look(2, true, 'b'),
    look(3, true),
    look(4, undefined),
    look(1, false),
    look(5, true),
    look(6, false),
    look(7, true),
  ];
  expect(told).toEqual([0, 1, 0, 0, 0, 0, 1]);
});
