import { expect, test } from 'vitest';
import { countAfterTurn } from '../../src/turns/cap.js';
import { judgeEnd } from '../../src/turns/ending.js';

const item = (causedBy, wasOffered = false) => ({ causedBy, wasOffered });

test.each([
  ['a machine adds one', 0, false, [item('machine'), item('machine')], 1, false],
  ['a machine reaches the cap', 2, false, [item('machine')], 3, true],
  ['a person starts it again', 3, true, [item('machine'), item('person')], 0, false],
  ['a repeated attempt is free', 2, false, [item('machine', true)], 2, false],
  ['an unknown cause is free', 2, false, [item(null)], 2, false],
  ['nothing passes the cap', 3, true, [item('machine')], 3, true],
])('in the count of automatic turns, %s', (_rule, before, wasAtCap, items, automaticTurns, isAtCap) => {
  expect(countAfterTurn({ automaticTurns: before, isAtCap: wasAtCap }, items, 3)).toEqual({ automaticTurns, isAtCap });
});

test.each([
  ['open', 1, 'completed', 'record'],
  ['open', 1, 'failed', 'record'],
  ['open', 1, 'cancelled', 'record'],
  ['open', 0, 'cancelled', 'forgive'],
  ['expired', -1, 'cancelled', 'forgive'],
  ['completed', 1, 'completed', 'ignore'],
  ['failed', 1, 'failed', 'ignore'],
  ['cancelled', 1, 'completed', 'ignore'],
])('a turn that is %s with %i ms of lease, ended as %s: %s', (state, leaseMs, claimed, verdict) => {
  expect(judgeEnd({ state, leaseMs }, claimed)).toBe(verdict);
});

test.each([
  ['open', 0, 'completed', /lease on this turn expired/],
  ['expired', -1, 'failed', /lease on this turn expired/],
  ['completed', 1, 'failed', /already completed/],
  ['failed', 1, 'cancelled', /already failed/],
])('a turn that is %s with %i ms of lease cannot end as %s', (state, leaseMs, claimed, why) => {
  expect(() => judgeEnd({ state, leaseMs }, claimed)).toThrow(why);
});
