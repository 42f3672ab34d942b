import { expect, test } from 'vitest';
import { rollingRestart, unharmed } from './rolling-restart.js';

test(
  'two servers and two workers, restarted one at a time under load, lose and repeat nothing',
  { timeout: 240_000 },
  async () => {
    expect(await rollingRestart(['serve 1', 'worker 1', 'serve 2', 'worker 2'])).toEqual(unharmed);
  },
);
