import { request as forward, type ServerResponse } from 'node:http';
import { listenOnLoopback } from '../../src/stand-ins/listen-on-loopback.js';

/** A reverse proxy that serves Doorsill under a path prefix, and can lose it. */
export async function startReverseProxy() {
  const open = new Set<ServerResponse>();
  let target: string | undefined;
  const server = await listenOnLoopback((request, response) => {
    const path = request.url?.match(/^\/doorsill(\/.*)/)?.[1];
    if (!path || !target) return void response.writeHead(path ? 502 : 404).end();
    const onward = forward(target + path, { method: request.method, headers: request.headers }, (answer) => {
      answer.on('error', () => response.destroy()).pipe(response.writeHead(answer.statusCode!, answer.headers));
    });
    request.pipe(onward.on('error', () => response.destroy()));
    open.add(response);
    response.once('close', () => {
      open.delete(response);
      onward.destroy();
    });
  });
  return {
    url: `${server.url}/doorsill`,
    close: server.close,
    /** Cuts every connection, and sends new ones to this server. With none, they get 502. */
    leadTo(url: string | undefined): void {
      target = url;
      for (const response of open) response.destroy();
    },
  };
}
