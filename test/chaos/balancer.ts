import { type IncomingMessage, request, type ServerResponse } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { listenOnLoopback } from '../../src/stand-ins/listen-on-loopback.js';

export interface Passed {
  request: IncomingMessage;
  sent: Buffer;
  /** 0 if no server answered. */
  status: number;
  answer: Buffer;
}

/** A load balancer in front of the servers. It tries the next if one drops a request, and tells of all that passes. */
export function startBalancer(servers: Map<string, string>, onPassed: (passed: Passed) => void) {
  let next = 0;

  async function forward(incoming: IncomingMessage, body: Buffer, signal: AbortSignal) {
    const { method, url = '', headers } = incoming;
    const urls = [...servers.values()];
    const first = (next += 1);
    // The log has to read the answers.
    const plain = { ...headers, connection: 'close', 'accept-encoding': 'identity' };
    for (const place of urls.keys()) {
      try {
        const answer = await new Promise<IncomingMessage>((resolve, reject) => {
          request(urls[(first + place) % urls.length] + url, { method, headers: plain, signal, agent: false }, resolve)
            .on('error', reject)
            .end(body);
        });
        return { status: answer.statusCode!, headers: answer.headers, answer: await buffer(answer) };
      } catch (error) {
        if (signal.aborted) break;
        // The server may have acted before it died, whatever the next one answers.
        if ((error as NodeJS.ErrnoException).code !== 'ECONNREFUSED')
          onPassed({ request: incoming, sent: body, status: 0, answer: Buffer.alloc(0) });
      }
    }
    return { status: 0, headers: {}, answer: Buffer.alloc(0) };
  }

  async function relay(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const left = new AbortController();
    response.once('close', () => left.abort());
    const sent = await buffer(incoming).catch(() => undefined);
    if (!sent) return;
    const { status, headers, answer } = await forward(incoming, sent, left.signal);
    onPassed({ request: incoming, sent, status, answer });
    response.writeHead(status || 502, { ...headers, connection: 'keep-alive' }).end(answer);
  }

  return listenOnLoopback((incoming, response) => void relay(incoming, response));
}
