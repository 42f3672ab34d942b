import { IncomingMessage, ServerResponse } from 'node:http';
import { Socket } from 'node:net';
import type { Request, Response } from 'express';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { capEachCaller, placeOf, type RequestLane } from '../../src/api/in-flight.js';
import { arrivalMs, limitArrival } from '../../src/platform/http/arrival.js';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());
const settle = () => vi.advanceTimersByTimeAsync(0);

function lane(name: RequestLane = 'requests') {
  const cap = capEachCaller(name, async ({ url }) => url);
  const admitted: string[] = [];
  function call(caller: string, index = 0) {
    const request = Object.assign(new IncomingMessage(new Socket()), { url: caller }) as Request;
    const response = new ServerResponse(request) as Response;
    request.socket.write = () => true;
    limitArrival(request, response);
    void cap(request, response, () => admitted.push(`${caller}${index}`));
    const close = () => Object.defineProperty(response, 'closed', { value: true }).emit('close');
    return { request, response, close };
  }
  async function crowd(count: number) {
    const calls = Array.from({ length: count }, (_, index) => call('a', index));
    await settle();
    return calls;
  }
  return { call, crowd, admitted };
}

test("two of a caller's requests run at once, the rest follow in order, and another caller does not wait", async () => {
  const { call, crowd, admitted } = lane();
  const calls = await crowd(20);
  call('b');
  await settle();
  expect(admitted).toEqual(['a0', 'a1', 'b0']);

  // The next in line has hung up, and is not run.
  for (const index of [2, 1]) calls[index]!.close();
  await settle();
  expect(admitted.slice(3)).toEqual(['a3']);
});

test('requests that wait for something else give up their places after a second', async () => {
  const { crowd, admitted } = lane();
  await crowd(20);
  await vi.advanceTimersByTimeAsync(1000);
  expect(admitted).toHaveLength(4);
});

test('long polls have places only while they look', async () => {
  const { crowd, admitted } = lane();
  const polls = await crowd(12);
  for (const { request } of polls) {
    placeOf(request).leave();
    await settle();
  }
  expect(admitted).toHaveLength(12);

  const looking: (() => void)[] = [];
  for (const { request } of polls) void placeOf(request).during(() => new Promise<void>((end) => looking.push(end)));
  await settle();
  expect(looking).toHaveLength(2);
  looking[0]!();
  await settle();
  expect(looking).toHaveLength(3);
});

test('a request past the cap is told when to come back, until one ends', async () => {
  const { call, crowd } = lane('appends');
  const calls = await crowd(201);
  const refused = calls.filter(({ response }) => response.statusCode === 429);
  expect(refused.map(({ response }) => response.getHeader('Retry-After'))).toEqual(['1']);

  calls[0]!.close();
  const { response } = call('a');
  await settle();
  expect(response.statusCode).toBe(200);
});

test("the time for a request's body to arrive does not run while it waits for a place", async () => {
  const calls = await lane('appends').crowd(3);
  await vi.advanceTimersByTimeAsync(arrivalMs);
  expect(calls.map(({ request }) => request.socket.destroyed)).toEqual([true, true, false]);

  calls[0]!.close();
  await vi.advanceTimersByTimeAsync(arrivalMs);
  expect(calls[2]!.request.socket.destroyed).toBe(true);
});
