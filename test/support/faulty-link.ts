import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';

export interface FaultyLink {
  /** The `host:port` to use in place of the server's. */
  address: string;
  /** Connections stay open and carry nothing. */
  stall(): void;
  /** Connections are dropped, new ones too. */
  cut(): void;
  restore(): void;
  close(): void;
}

/** A TCP proxy on loopback, so that one deployment can lose a server that others share. */
export async function faultyLink(serverAddress: string): Promise<FaultyLink> {
  const { hostname, port } = new URL(`tcp://${serverAddress}`);
  const sockets = new Set<Socket>();
  let state: 'up' | 'stalled' | 'cut' = 'up';

  function apply(socket: Socket): void {
    if (state === 'cut') socket.destroy();
    else if (state === 'stalled') socket.pause();
    else socket.resume();
  }

  function become(next: typeof state): void {
    state = next;
    sockets.forEach(apply);
  }

  // Not `pipe`, which resumes a paused source by itself.
  function forward(from: Socket, to: Socket): void {
    sockets.add(from);
    from.on('data', (bytes) => to.write(bytes)).on('error', () => to.destroy());
    from.on('close', () => sockets.delete(from) && to.end());
    apply(from);
  }

  const proxy = createServer({ noDelay: true }, (client) => {
    const server = connect({ host: hostname, port: Number(port), noDelay: true });
    forward(client, server);
    forward(server, client);
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');

  return {
    address: `127.0.0.1:${(proxy.address() as AddressInfo).port}`,
    stall: () => become('stalled'),
    cut: () => become('cut'),
    restore: () => become('up'),
    close() {
      become('cut');
      proxy.close();
    },
  };
}
