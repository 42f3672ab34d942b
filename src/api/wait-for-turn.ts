import type { Request, Response } from 'express';
import type { LeasedTurn } from '../domain/turns.js';
import { leaseTurn } from '../store/lease-turn.js';
import { startTurn } from '../temporal/turns.js';
import type { ApiDependencies } from './dependencies.js';

class CallerLeft extends Error {}

/** Leases a turn as soon as the calling agent has one, or gives up after `waitSeconds`. */
export async function waitForTurn(
  { db, temporal, callers, inbox, leaseSeconds, stopping }: ApiDependencies,
  request: Request,
  response: Response,
  waitSeconds: number,
): Promise<LeasedTurn | undefined> {
  const agent = await callers.agent(request);
  let over = waitSeconds === 0 || stopping.aborted;
  let wake = (): void => undefined;
  const end = (): void => {
    over = true;
    wake();
  };
  const timer = setTimeout(end, waitSeconds * 1000);
  stopping.addEventListener('abort', end);
  response.once('close', end);

  async function beforeCommit(turn: LeasedTurn): Promise<void> {
    await startTurn(temporal, turn, leaseSeconds);
    // A turn that nobody receives would cost its items an attempt and a whole lease of waiting.
    if (response.closed) throw new CallerLeft();
  }

  try {
    for (;;) {
      // Watch first, then look, so that work which arrives in between is not missed.
      const woken = new Promise<void>((resolve) => (wake = resolve));
      const unwatch = await inbox.watch(agent.id, wake);
      try {
        const turn = await leaseTurn(db, { agent, leaseSeconds, beforeCommit });
        if (turn || over) return turn;
        await woken;
      } finally {
        unwatch();
      }
      if (over) return undefined;
      await callers.recheck(request);
    }
  } catch (error) {
    if (error instanceof CallerLeft) return undefined;
    throw error;
  } finally {
    clearTimeout(timer);
    stopping.removeEventListener('abort', end);
  }
}
