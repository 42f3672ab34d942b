import { listenOnLoopback } from '../../src/stand-ins/listen-on-loopback.js';

/** The host and port of a loopback server that has just closed. */
export async function closedPort(): Promise<string> {
  const server = await listenOnLoopback(() => {});
  await server.close();
  return new URL(server.url).host;
}
