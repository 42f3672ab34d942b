import type { Request, Response } from 'express';
import type { ApiDependencies } from './dependencies.js';

export interface LongPoll<Found> {
  /** The wake-ups to look again after. */
  key: string;
  waitSeconds: number;
  /** May call `lookAgainIn` if it knows when there will be something. */
  look(lookAgainIn: (milliseconds: number) => void): Promise<Found | undefined>;
}

/** Looks at once and after each wake-up, until it finds something, time is up, the caller leaves or the server stops. */
export async function longPoll<Found>(
  { callers, wakeUps, stopping }: ApiDependencies,
  request: Request,
  response: Response,
  poll: LongPoll<Found>,
): Promise<Found | undefined> {
  let over = poll.waitSeconds === 0 || stopping.aborted;
  let wake = (): void => undefined;
  const end = (): void => {
    over = true;
    wake();
  };
  const timers = Number.isFinite(poll.waitSeconds) ? [setTimeout(end, poll.waitSeconds * 1000)] : [];
  stopping.addEventListener('abort', end);
  response.once('close', end);

  try {
    for (;;) {
      // Watch first, then look, so that what arrives in between is not missed.
      const woken = new Promise<void>((resolve) => (wake = resolve));
      const unwatch = await wakeUps.watch(poll.key, wake);
      try {
        const found = await poll.look((milliseconds) => timers.push(setTimeout(wake, milliseconds)));
        if (found !== undefined || over) return found;
        await woken;
      } finally {
        unwatch();
      }
      if (over) return undefined;
      await callers.recheck(request);
    }
  } finally {
    timers.forEach(clearTimeout);
    stopping.removeEventListener('abort', end);
  }
}
