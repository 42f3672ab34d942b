import { defineConfig } from 'vitest/config';

// Apart from `npm test`, since it downloads Gemini CLI.
export default defineConfig({
  test: {
    include: ['test/gemini/*.gemini.ts'],
    globalSetup: 'test/support/global-setup.ts',
    reporters: 'verbose',
    testTimeout: 240_000,
    hookTimeout: 90_000,
    expect: { poll: { timeout: 120_000, interval: 50 } },
  },
});
