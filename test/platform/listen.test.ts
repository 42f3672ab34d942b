import { once } from 'node:events';
import type { ServerResponse } from 'node:http';
import { connect } from 'node:net';
import { expect, test } from 'vitest';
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
