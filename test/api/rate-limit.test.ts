import { IncomingMessage, ServerResponse } from 'node:http';
import { Socket } from 'node:net';
import type { Request, Response } from 'express';
import { expect, test, vi } from 'vitest';
import { limitEachCaller } from '../../src/api/limits.js';

test('a caller past its requests for the minute is told when to come back, and no other caller is held up', async () => {
  vi.useFakeTimers();
  const limit = limitEachCaller(async ({ url }) => url);
  const socket = new Socket();
  async function call(caller: string) {
    const request = Object.assign(new IncomingMessage(socket), { url: caller });
    const response = Object.assign(new ServerResponse(request), { append() {} });
    await limit(request as Request, response as unknown as Response, () => {});
    return [response.statusCode, response.getHeader('Retry-After')];
  }

  for (let count = 1; count < 12_000; count += 1) await call('lead');
  expect([await call('lead'), await call('lead'), await call('tester')]).toEqual([
    [200, undefined],
    [429, '60'],
    [200, undefined],
  ]);
  vi.advanceTimersByTime(60_000);
  expect(await call('lead')).toEqual([200, undefined]);
});
