import { defineConfig } from 'vitest/config';

// Apart from `npm test`, since the agents take 1.6 GB to install.
export default defineConfig({
  test: {
    include: ['test/agents/*.agents.ts'],
    globalSetup: ['test/agents/programs.ts', 'test/support/global-setup.ts'],
    reporters: 'verbose',
    maxWorkers: 1,
    // Ceilings for a hung test.
    testTimeout: 240_000,
    hookTimeout: 90_000,
    expect: { poll: { timeout: 120_000, interval: 50 } },
  },
});
