import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    // Ceilings for a hung test, not measurements: every test waits on a condition.
    testTimeout: 90_000,
    hookTimeout: 90_000,
    expect: { poll: { timeout: 60_000, interval: 25 } },
    maxWorkers: 2,
    projects: [
      { extends: true, test: { name: 'unit', include: ['test/**/*.test.ts'], exclude: ['test/system/**'] } },
      {
        extends: true,
        test: { name: 'system', include: ['test/system/**/*.test.ts'], globalSetup: 'test/support/global-setup.ts' },
      },
    ],
  },
});
