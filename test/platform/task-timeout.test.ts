import { expect, test } from 'vitest';
import { patientWhenBusy } from '../../src/platform/temporal/task-timeout.js';

test.each(['startWithDetails', 'signalWithStart'])(
  'a slow %s lengthens the timeouts of the next half minute',
  async (method) => {
    let now = 0;
    const start = patientWhenBusy(() => now)[method];
    const secondsGiven = (at, takesMs) => {
      now = at;
      return start({ options: { workflowTaskTimeout: { seconds: 3 } } }, async ({ options }) => {
        now += takesMs;
        return Number(options.workflowTaskTimeout.seconds);
      });
    };
    const given = [];
    for (const [at, takesMs] of [
      [0, 300],
      [1000, 500],
      [2000, 5],
      [31_400, 5],
      [31_500, 5],
    ])
      given.push(await secondsGiven(at, takesMs));
    expect(given).toEqual([3, 3, 10, 10, 3]);
  },
);
