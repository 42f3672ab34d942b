import { defineConfig } from 'vitest/config';

/** A file's suffix names its project. These need Postgres and Temporal. */
const withServers = ['system', 'web', 'chaos', 'upgrade', 'install', 'long'];
const globalSetup = 'test/support/global-setup.ts';
/** These start runners, agents and git, or wait on timers, which would take `npm test` past eight minutes. */
const ofRunner = [
  'test/runner/*.system.test.ts',
  'test/routing/epics.system.test.ts',
  'test/writes/gateway.system.test.ts',
  'test/providers/github/threads.system.test.ts',
  'test/subscriptions/ready-to-merge.system.test.ts',
  'test/operations/notices.system.test.ts',
];
/** So would these: floods, huge input, age, seeded histories, damaged webhooks, and sweeps that sit out a grace. */
const ofStress = [
  'test/conversations/long-replies.test.ts',
  'test/ingress/{fairness,damaged-webhooks}.system.test.ts',
  'test/operations/age.system.test.ts',
  'test/{status,subscriptions}/histories.system.test.ts',
  'test/routing/recovery.system.test.ts',
  'test/providers/linear/issue-updates.system.test.ts',
  'test/subscriptions/{reconcile,sweeps}.system.test.ts',
];

export default defineConfig({
  test: {
    // Ceilings for a hung test, not measurements: every test waits on a condition.
    testTimeout: 90_000,
    hookTimeout: 90_000,
    // Polls take processor time from the servers that they wait for.
    expect: { poll: { timeout: 60_000, interval: 100 } },
    // Much of a system test is waiting, and loading the SDKs again for each file would take minutes.
    maxWorkers: 3,
    isolate: false,
    // A second run transforms only the files that have changed.
    experimental: { fsModuleCache: true },
    setupFiles: 'test/support/real-timers.ts',
    projects: [
      {
        extends: true,
        test: {
          name: 'unit',
          include: ['test/**/*.test.ts'],
          exclude: [...withServers.map((name) => `test/**/*.${name}.test.ts`), ...ofStress],
        },
      },
      ...withServers.map((name) => ({
        extends: true as const,
        test: { name, include: [`test/**/*.${name}.test.ts`], exclude: [...ofRunner, ...ofStress], globalSetup },
      })),
      { extends: true, test: { name: 'runner', include: ofRunner, globalSetup } },
      { extends: true, test: { name: 'stress', include: ofStress, globalSetup } },
    ],
  },
});
