// The hosts that a sandbox may reach, each as `name`, `*.name` or `name:port`.

import type { Entrance } from './entry.js';
import type { RefusedHost } from './helper-link.js';

/** Only that server, and no other port of its host. Undefined unless it is a URL of HTTP. */
export function hostOf(url: string): string | undefined {
  const { protocol, hostname, port } = URL.parse(url) ?? {};
  if (protocol !== 'http:' && protocol !== 'https:') return undefined;
  return `${hostname}:${port || (protocol === 'https:' ? 443 : 80)}`;
}

/** One for each port. A sandbox cannot listen below 1024. */
export function loopbackAmong(hosts: string[]): Entrance['loopback'] {
  const servers = hosts.flatMap((entry) => {
    const [, host, port] = /^(localhost|127\.0\.0\.1):(\d+)$/.exec(entry) ?? [];
    return host && Number(port) >= 1024 ? { host, port: Number(port) } : [];
  });
  return [...new Map(servers.map((server) => [server.port, server])).values()];
}

export function aboutRefusal({ host, port, isUnlisted }: RefusedHost, listed: string[]): string {
  const name = host.includes(':') ? `[${host}]` : host;
  const entry = [80, 443].includes(port) && /[a-z]/i.test(host) && host !== 'localhost' ? name : `${name}:${port}`;
  if (!isUnlisted) return `The sandbox refused ${entry}, whose name leads to this machine or to a reserved address.\n`;
  const hosts = [...listed, entry].map((one) => (/^[\w][\w.:-]*$/.test(one) ? one : JSON.stringify(one))).join(', ');
  return `The sandbox refused ${entry}. To allow it, put this under sandbox in doorsill.yaml, and restart the runner: hosts: [${hosts}]\n`;
}
