import { addAbortListener } from 'node:events';
import { setTimeout } from 'node:timers/promises';
import { ApiError, type Turn } from '../client/index.js';
import { Scope } from './scope.js';
import { type Working, workTurn } from './work-turn.js';

/** Under the minute after which many proxies close a quiet connection. */
const waitSeconds = 45;
const leavingMs = 15_000;

/** Leases a turn whenever there is room for one, until `running` aborts and the turns in hand have gone back. */
export async function takeTurns(working: Omit<Working, 'leaving'>, concurrency: number): Promise<void> {
  const { running } = working;
  const inHand = new Set<Promise<void>>();
  const leaving = new Scope();
  addAbortListener(running.signal, () =>
    leaving.abortAfter(leavingMs, new Error('The runner could not wait for Doorsill any longer.')),
  );

  try {
    while (!running.signal.aborted) {
      const turn = await nextTurn(working);
      if (!turn) continue;
      const work = workTurn({ ...working, leaving: leaving.signal }, turn).finally(() => inHand.delete(work));
      inHand.add(work);
      if (inHand.size >= concurrency) await Promise.race(inHand);
    }
  } catch (error) {
    running.abort(error);
  }
  await leaving.run(() => Promise.all(inHand));
}

async function nextTurn({ link, log, running }: Omit<Working, 'leaving'>): Promise<Turn | undefined> {
  try {
    return await link.persist(running.signal, (api, signal) => api.takeTurn(waitSeconds, signal), waitSeconds + 15);
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    // The token was an agent's at the start, so this is a tunnel or proxy that has lost the server.
    log.warn({ status: error.status, cause: error.message }, 'The request for work was refused; trying again');
    return setTimeout(5000, undefined, { signal: running.signal });
  }
}
