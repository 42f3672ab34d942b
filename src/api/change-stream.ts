import type { Request, Response } from 'express';
import { changesKey } from '../platform/postgres/wake-ups.js';
import type { ApiDependencies } from './dependencies.js';

const gatherMs = 40;
const keepAliveMs = 20_000;
const backlogBytes = 1024 * 1024;

/**
 * Sends server-sent events, each a list of what has changed, until either side leaves. The first is empty, and says
 * that no later change will be missed. The stream ends whenever that could be untrue, so a reader that reads its rows
 * again after each first event has no gap.
 */
export async function streamChanges(
  { wakeUps, callers, stopping }: ApiDependencies,
  callerId: string,
  request: Request,
  response: Response,
): Promise<void> {
  const changes = new Set<string>();
  let gathering: NodeJS.Timeout | undefined;
  let end = (): void => undefined;
  const ended = new Promise<void>((resolve) => (end = resolve));

  function send(): void {
    if (response.writableLength > backlogBytes) return end();
    response.write(`data: ${JSON.stringify([...changes])}\n\n`);
    changes.clear();
    gathering = undefined;
  }
  const endIfRevoked = (): void => void callers.recheck(request).catch(end);

  const unwatch = await wakeUps.watch(changesKey, (change) => {
    if (change === undefined) return end();
    if (change === 'accounts') endIfRevoked();
    if (change.startsWith('read/') && change !== `read/${callerId}`) return;
    changes.add(change);
    gathering ??= setTimeout(send, gatherMs);
  });
  response.set({ 'Content-Type': 'text/event-stream', 'X-Accel-Buffering': 'no', Connection: 'close' });
  send();
  // Keeps proxies from closing it, and lets the reader tell a quiet connection from a dead one.
  const fingerprint = setInterval(() => {
    endIfRevoked();
    gathering ??= setTimeout(send);
  }, keepAliveMs);
  stopping.addEventListener('abort', end);
  response.once('close', end);
  if (!stopping.aborted && !response.closed) await ended;

  unwatch();
  clearInterval(fingerprint);
  clearTimeout(gathering);
  stopping.removeEventListener('abort', end);
  response.end();
}
