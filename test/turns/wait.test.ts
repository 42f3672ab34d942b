import { expect, test } from 'vitest';
import { loadConfig } from '../../src/platform/settings/config.js';
import { waitWords } from '../../src/status/waiting.js';
import { budgetLevel, monthOf } from '../../src/turns/budget.js';
import { onTimer, retryDelay, timingAfterDeferral, turnLimitEnd } from '../../src/turns/wait.js';

const minute = 60_000;
const timing = (until, nextTryAt, trials) => ({ until, nextTryAt, trials });

test.each([
  ['with a known end waits until then', undefined, 5, false, timing(5, 5, 0)],
  ['with none is tried in a minute', undefined, null, false, timing(null, minute, 0)],
  ['by a trial doubles that', timing(null, null, 0), null, true, timing(null, 2 * minute, 1)],
  ['up to half an hour', timing(null, null, 4000), null, true, timing(null, 30 * minute, 4001)],
  ['by a trial can name an end', timing(null, null, 2), 9, true, timing(9, 9, 3)],
  ['by a turn that was already running is no trial', timing(null, minute, 0), null, false, undefined],
  ['by such a turn cannot bring the end nearer', timing(9, 9, 0), 5, false, undefined],
  ['by such a turn can name a later end', timing(5, 5, 1), 9, false, timing(9, 9, 1)],
])('a deferral %s', (_rule, known, until, isTrial, after) => {
  expect(timingAfterDeferral(known, { until, isTrial }, 0)).toEqual(after);
});

test.each([
  ['deferred', 'agent', 'then', 'trial'],
  ['deferred', 'topic', null, 'trial'],
  ['deferred', 'topic', 'then', 'end'],
  ['budget', 'agent', 'then', 'end'],
  ['retry', 'topic', 'then', 'end'],
  ['reminder', 'topic', 'then', 'remind'],
])('the timer of a %s wait for the %s, until %s: %s', (kind, scope, until, action) => {
  expect(onTimer({ kind, scope, until })).toBe(action);
});

test('by default the first retry is quick, five attempts span ten minutes, and nothing waits to be parked', () => {
  const delays = [0, 1, 2, 3, 4, 5, 2000].map((failed) => retryDelay(failed, loadConfig({}).retrySeconds));
  expect(delays.map(({ sleepMs }) => sleepMs)).toEqual([0, 1000, 0, 0, 0, 0, 0]);
  expect(delays.map(({ waitMs }) => waitMs / 1000)).toEqual([0, 0, 30, 150, 420, 0, 0]);
});

test.each(['1,2,3', '1,2,3,4,5', '1,2,3,-4', '1s,2,3,4'])('DOORSILL_RETRY_SECONDS=%s is refused', (given) => {
  expect(() => loadConfig({ DOORSILL_RETRY_SECONDS: given })).toThrow('must be the four waits');
});

test.each([
  [[1, 2, 3], 4, undefined],
  [[1, 2, 3, 4], 4, 2],
  [[1, 2, 3, 4, 5, 6], 4, 4],
  [[7], 1, 7],
])('turns at %j, with a limit of %i, wait for an hour after %s', (times, limit, from) => {
  expect(turnLimitEnd(times, limit)).toBe(from && from + 60 * minute);
});

test.each([
  [null, 1, 'under'],
  [5, null, 'under'],
  [0.79, 1, 'under'],
  [0.24, 0.3, 'near'],
  [0.1 + 0.7, 0.8, 'spent'],
  [2, 1, 'spent'],
])('%s of a budget of %s is %s', (spent, limit, level) => {
  expect(budgetLevel(spent, limit)).toBe(level);
});

test("a month is UTC's, and December's ends with the year", () => {
  expect(monthOf(new Date('2027-01-01T00:30:00+01:00'))).toEqual({
    start: new Date('2026-12-01'),
    end: new Date('2027-01-01'),
  });
});

test("an agent's reason stays text where an origin is told of it", () => {
  const words = waitWords({ kind: 'deferred', reason: '`[x](http://a)`\n# Big', until: '2026-03-01T09:30:59Z' }, 'a');
  expect(words).toContain('`[x](http://a) # Big`. It goes on by itself at 2026-03-01 09:30 UTC.');
});
