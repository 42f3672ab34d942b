import type { IncomingMessage, ServerResponse } from 'node:http';

/** For a request's headers, and again for its body. No provider waits longer for its answer. */
export const arrivalMs = 10_000;

const deadlines = new WeakMap<IncomingMessage, NodeJS.Timeout>();

/** Cuts off a request whose body does not arrive in time. */
export function limitArrival(request: IncomingMessage, response: ServerResponse): void {
  const deadline = setTimeout(() => {
    if (request.complete) return;
    if (!response.headersSent) request.socket.write('HTTP/1.1 408 Request Timeout\r\nConnection: close\r\n\r\n');
    request.socket.destroy();
  }, arrivalMs).unref();
  deadlines.set(request, deadline);
  request.once('close', () => clearTimeout(deadline));
}

/** Until `limitArrival` is called again. */
export function suspendArrival(request: IncomingMessage): void {
  clearTimeout(deadlines.get(request));
}

/** For a caller who is known: the request may take any time, as long as bytes keep moving. */
export function allowWhileMoving(request: IncomingMessage, silenceMs: number): void {
  suspendArrival(request);
  request.setTimeout(silenceMs);
}
