import type { Client } from '@temporalio/client';
import { expect, test, vi } from 'vitest';
import type { Database } from '../../../src/platform/postgres/database.js';
import type { HostWebhook } from '../../../src/providers/forge-event.js';
import { githubEndpoint } from '../../../src/providers/github/endpoint.js';
import { noTriggers } from '../../support/read-webhook.js';

const eventAbout = (subject: string): HostWebhook => ({
  change: { provider: 'github', name: 'status', subject, repoId: '1' },
});
const everythingWatched = { query: async () => ({ rowCount: 1 }) } as unknown as Database;

/** An endpoint to a Temporal that answers a start only when it is told to. */
function endpointWithSlowTemporal() {
  vi.useFakeTimers();
  const waiting: (() => void)[] = [];
  const temporal = {
    withDeadline: (_deadline: unknown, work: () => unknown) => work(),
    workflow: { start: () => new Promise<void>((resolve) => waiting.push(resolve)) },
  } as unknown as Client;
  const secret = { name: 'SECRET', read: async () => '' };
  const endpoint = githubEndpoint(secret, noTriggers, everythingWatched, temporal);
  return { endpoint, waiting, [Symbol.dispose]: () => void vi.useRealTimers() };
}

test.each([
  ['many subjects', 20, [8, 8, 4]],
  ['one subject', 1, Array(10).fill(2)],
])(
  'a burst from GitHub about %s has only a few starts under way, and all of it is held in the end',
  async (_about, subjects, expected) => {
    using slow = endpointWithSlowTemporal();
    const held = Promise.all(
      Array.from({ length: 20 }, (_, n) => slow.endpoint.hold(`${n}`, eventAbout(`acme/widgets#${n % subjects}`))),
    );
    const rounds = [];
    for (await vi.advanceTimersByTimeAsync(1); slow.waiting.length > 0; await vi.advanceTimersByTimeAsync(1)) {
      rounds.push(slow.waiting.length);
      for (const answer of slow.waiting.splice(0)) answer();
    }
    expect([rounds, await held]).toEqual([expected, Array(20).fill(undefined)]);
  },
);

test("the endpoint gives up on Temporal after nine of GitHub's ten seconds", async () => {
  using slow = endpointWithSlowTemporal();
  const gaveUp = vi.fn<(error: unknown) => void>();
  void slow.endpoint.hold('1', eventAbout('acme/widgets')).catch(gaveUp);
  await vi.advanceTimersByTimeAsync(8900);
  expect(gaveUp).not.toHaveBeenCalled();
  await vi.advanceTimersByTimeAsync(200);
  expect(gaveUp).toHaveBeenCalledOnce();
});
