import { expect, test } from 'vitest';
import { cronLine, onSchedule, runName, timeZoneName } from '../../src/operations/job.js';

test.each([
  ['a new time runs', {}, 11, 'run'],
  ['a time that a later run stood in for is ignored', {}, 10, 'ignore'],
  ['a paused job ignores it', { paused: true }, 11, 'ignore'],
  ['an unfinished run skips it', { isRunning: true }, 11, 'skip'],
])('%s', (_rule, job, dueAt, action) => {
  expect(onSchedule({ paused: false, isRunning: false, handledThrough: new Date(10), ...job }, new Date(dueAt))).toBe(
    action,
  );
});

test.each(['', 'nightly', '* * * *', '* * * * * *', 'CRON_TZ=UTC 0 3 * *', '0 3 * * #', '0 3 1 * MON'])(
  'the cron line %j is refused',
  (line) => {
    expect(cronLine.safeParse(line).success).toBe(false);
  },
);

test.each([
  ['europe/berlin', 'Europe/Berlin'],
  ['Asia/Kolkata', 'Asia/Kolkata'],
  ['Mars/Olympus', undefined],
  ['', undefined],
])('the time zone %j is %s', (given, name) => {
  expect(timeZoneName.safeParse(given).data).toBe(name);
});

test("a run is named by the job's own clock", () => {
  expect(runName({ name: 'a', timeZone: 'Europe/Berlin' }, new Date('2026-06-30T23:00:00Z'))).toBe(
    'a 2026-07-01 01:00',
  );
});
