import { type IncomingMessage, request, type ServerResponse } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { listenOnLoopback } from '../../src/stand-ins/listen-on-loopback.js';
import type { Exchange } from './evidence.js';

/** A load balancer in front of the servers. It tries the next if one drops a request, and notes what agents get. */
export async function startBalancer(servers: Map<string, string>) {
  const exchanges: Exchange[] = [];
  let next = 0;

  async function forward({ method, url = '', headers }: IncomingMessage, body: Buffer, signal: AbortSignal) {
    const urls = [...servers.values()];
    const first = (next += 1);
    for (const place of urls.keys()) {
      try {
        const answer = await new Promise<IncomingMessage>((resolve, reject) => {
          const options = { method, headers: { ...headers, connection: 'close' }, signal, agent: false };
          request(urls[(first + place) % urls.length] + url, options, resolve)
            .on('error', reject)
            .end(body);
        });
        return { status: answer.statusCode!, body: await buffer(answer) };
      } catch {
        if (signal.aborted) break;
      }
    }
    return { status: 0, body: Buffer.alloc(0) };
  }

  async function relay(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const left = new AbortController();
    response.once('close', () => left.abort());
    const { status, body } = await forward(incoming, await buffer(incoming).catch(() => Buffer.alloc(0)), left.signal);
    const completed = /^\/api\/v1\/turns\/(.+)\/complete$/.exec(incoming.url!)?.[1];
    if (completed) exchanges.push({ completed, status });
    if (incoming.url === '/api/v1/turns' && status === 200) exchanges.push({ offered: JSON.parse(body.toString()) });
    response.writeHead(status || 502, { 'Content-Type': 'application/json' }).end(body);
  }

  const server = await listenOnLoopback((incoming, response) => void relay(incoming, response));
  return { ...server, exchanges };
}
