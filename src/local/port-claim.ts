import { randomInt } from 'node:crypto';
import { createSocket, type Socket } from 'node:dgram';
import { once } from 'node:events';
import getPort, { clearLockedPorts } from 'get-port';
import { OperatorError } from '../platform/operator-error.js';
import { LOOPBACK, type Ports } from './ports.js';

export interface PortClaim<Role extends string> {
  ports: Ports<Role>;
  release(): void;
}

/**
 * Claims each preferred port, or another if it is taken or to be avoided. No other Doorsill takes a claimed port,
 * not even while our server is down: our clients would go on talking to it, and Temporal asks nobody who they are.
 */
export async function claimPorts<Role extends string>(
  preferred: Ports<Role>,
  { avoid }: { avoid: boolean },
): Promise<PortClaim<Role>> {
  const ports = { ...preferred };
  const markers: Socket[] = [];
  for (const role in preferred) {
    // From 32768 up the kernel gives ports to outgoing connections, which could take ours during a restart.
    const others = Array.from({ length: 100 }, () => randomInt(20_000, 32_768));
    const marker = await claimFirst(avoid ? others : [preferred[role], ...others]);
    markers.push(marker);
    ports[role] = marker.address().port;
  }
  return { ports, release: () => markers.splice(0).forEach((marker) => marker.close()) };
}

/** A claim is the UDP port of the same number, which every user on the machine sees and which dies with us. */
async function claimFirst(candidates: number[]): Promise<Socket> {
  for (const port of candidates) {
    const marker = createSocket('udp4').unref().bind(port, LOOPBACK);
    const marked = await once(marker, 'listening').catch(() => false);
    // get-port withholds a port for a while after handing it out, which would move a server that restarts.
    clearLockedPorts();
    if (marked && (await getPort({ host: LOOPBACK, port })) === port) return marker;
    marker.close();
  }
  throw new OperatorError(`Found no free port on ${LOOPBACK}. Check that the loopback interface is up.`);
}
