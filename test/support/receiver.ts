import { randomUUID } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { text } from 'node:stream/consumers';
import { listenOnLoopback } from '../../src/stand-ins/listen-on-loopback.js';

/** A webhook's receiver. It gives the queued `answers`, and then `status`. Each body echoes the secret path. */
export async function startReceiver() {
  const receiver = {
    status: 200,
    answers: [] as [status: number, headers?: Record<string, string>][],
    requests: [] as { headers: Record<string, string>; body: string }[],
  };
  async function answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    receiver.requests.push({ headers: request.headers as Record<string, string>, body: await text(request) });
    const [status, headers] = receiver.answers.shift() ?? [receiver.status];
    response.writeHead(status, headers).end(request.url);
  }
  const { url, close } = await listenOnLoopback((request, response) => void answer(request, response));
  return Object.assign(receiver, { url: `${url}/${randomUUID()}`, close });
}
