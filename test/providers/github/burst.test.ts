import type { Client } from '@temporalio/client';
import { expect, test, vi } from 'vitest';
import type { Database } from '../../../src/platform/postgres/database.js';
import type { HostWebhook } from '../../../src/providers/forge-event.js';
import { githubEndpoint } from '../../../src/providers/github/endpoint.js';
import { noTriggers } from '../../support/read-webhook.js';

const event: HostWebhook = { change: { provider: 'github', name: 'status', subject: 'acme/widgets', repoId: '1' } };
const everythingWatched = { query: async () => ({ rowCount: 1 }) } as unknown as Database;

/** An endpoint to a Temporal that answers a start only when it is told to. */
function doorToSlowTemporal() {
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

test('a burst from GitHub has eight starts under way at most, and all of it is held in the end', async () => {
  using slow = doorToSlowTemporal();
  const held = Promise.all(Array.from({ length: 20 }, (_, n) => slow.endpoint.hold(`${n}`, event)));
  const rounds = [];
  for (await vi.advanceTimersByTimeAsync(1); slow.waiting.length > 0; await vi.advanceTimersByTimeAsync(1)) {
    rounds.push(slow.waiting.length);
    for (const answer of slow.waiting.splice(0)) answer();
  }
  expect([rounds, await held]).toEqual([[8, 8, 4], Array(20).fill(undefined)]);
});

test("the endpoint gives up on Temporal after nine of GitHub's ten seconds", async () => {
  using slow = doorToSlowTemporal();
  const gaveUp = vi.fn<(error: unknown) => void>();
  void slow.endpoint.hold('1', event).catch(gaveUp);
  await vi.advanceTimersByTimeAsync(8900);
  expect(gaveUp).not.toHaveBeenCalled();
  await vi.advanceTimersByTimeAsync(200);
  expect(gaveUp).toHaveBeenCalledOnce();
});
