import { once } from 'node:events';
import { createServer, type RequestListener, type Server } from 'node:http';
import type { AddressInfo, Socket } from 'node:net';
import { messageOf } from '../failures.js';
import { OperatorError } from '../operator-error.js';
import type { Teardown } from '../teardown.js';
import { arrivalMs, limitArrival } from './arrival.js';

/** Returns the address at which this machine reaches it. */
export async function listen(
  app: RequestListener,
  host: string,
  { port, setting }: { port: number; setting: string },
  teardown: Teardown,
): Promise<string> {
  // Node's own limit on a whole request could not be lifted for a push.
  const limits = {
    headersTimeout: arrivalMs,
    requestTimeout: 0,
    connectionsCheckingInterval: 500,
    keepAliveTimeout: 65_000,
  };
  const server = createServer(limits, (request, response) => {
    limitArrival(request, response);
    app(request, response);
  });
  const sockets = new Set<Socket>();
  server.on('connection', (socket) => sockets.add(socket.once('close', () => sockets.delete(socket))));
  await once(server.listen(port, host), 'listening').catch((error: unknown) => {
    throw new OperatorError(`Cannot listen on ${host}:${port}. Change ${setting}. (${messageOf(error)})`);
  });
  teardown.add(() => drain(server, sockets));
  const { address, port: bound } = server.address() as AddressInfo;
  const reachable = ['0.0.0.0', '::'].includes(address) ? '127.0.0.1' : address;
  return `http://${reachable.includes(':') ? `[${reachable}]` : reachable}:${bound}`;
}

/** Lets requests in flight finish, and drops each connection as it falls idle. */
async function drain(server: Server, sockets: Set<Socket>): Promise<void> {
  const closeIdle = setInterval(() => {
    server.closeIdleConnections();
    // Browsers and fetch open connections ahead of need, and Node does not count those as idle.
    for (const socket of sockets) if (socket.bytesRead === 0) socket.destroy();
  }, 50);
  const closeAll = setTimeout(() => server.closeAllConnections(), 10_000);
  await once(server.close(), 'close');
  clearInterval(closeIdle);
  clearTimeout(closeAll);
}
