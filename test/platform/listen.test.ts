import { once } from 'node:events';
import { request, type ServerResponse } from 'node:http';
import { connect } from 'node:net';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test, vi } from 'vitest';
import { allowWhileMoving, arrivalMs } from '../../src/platform/http/arrival.js';
import { listen } from '../../src/platform/http/listen.js';
import { Teardown } from '../../src/platform/teardown.js';

test('a stopping server drops a connection that was never used, and still answers a request in flight', async () => {
  const teardown = new Teardown(console.error);
  const held: ServerResponse[] = [];
  const url = await listen((_, response) => held.push(response), '127.0.0.1', { port: 0, setting: 'PORT' }, teardown);
  const unused = connect(Number(new URL(url).port), '127.0.0.1').resume();
  await once(unused, 'connect');
  const answer = fetch(url).then((response) => response.text());
  await expect.poll(() => held.length).toBe(1);

  const stopped = teardown.run();
  await once(unused, 'close');
  held[0]?.end('Finished.');
  expect(await answer).toBe('Finished.');
  await stopped;
});

test.each([
  ['is cut off', false, 408],
  ['goes on if its handler knows the caller, as for a large push', true, 200],
])('a body that comes slowly %s', async (_name, isKnown, status) => {
  const teardown = new Teardown(console.error);
  onTestFinished(() => teardown.run());
  let hasBegun = () => undefined;
  const begun = new Promise((resolve) => (hasBegun = resolve));
  function handle(incoming, response) {
    if (isKnown) allowWhileMoving(incoming, 60_000);
    hasBegun();
    text(incoming).then(
      (body) => response.end(body),
      () => undefined,
    );
  }
  const url = await listen(handle, '127.0.0.1', { port: 0, setting: 'PORT' }, teardown);

  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  const slow = request(url, { method: 'POST', agent: false }).on('error', () => undefined);
  const answered = once(slow, 'response');
  slow.write('Begun');
  await begun;
  vi.advanceTimersByTime(arrivalMs);
  vi.useRealTimers();
  if (isKnown) slow.end();
  expect((await answered)[0].resume().statusCode).toBe(status);
});
