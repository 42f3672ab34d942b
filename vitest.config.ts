import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    // Ceilings for a hung test, not measurements: every test waits on a condition.
    testTimeout: 90_000,
    hookTimeout: 90_000,
    expect: { poll: { timeout: 60_000, interval: 25 } },
    // Much of a system test is waiting, and loading the SDKs again for each file would take minutes.
    maxWorkers: 3,
    isolate: false,
    setupFiles: 'test/support/real-timers.ts',
    projects: [
      { extends: true, test: { name: 'unit', include: ['test/**/*.test.ts'], exclude: ['test/system/**'] } },
      {
        extends: true,
        test: { name: 'system', include: ['test/system/**/*.test.ts'], globalSetup: 'test/support/global-setup.ts' },
      },
    ],
  },
});
