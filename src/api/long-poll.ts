import type { Request, Response } from 'express';
import type { ApiDependencies } from './dependencies.js';
import { placeOf } from './in-flight.js';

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

  // It has a place among its caller's requests only while it looks. The first look is in the place it came with.
  const place = placeOf(request);
  let isFirst = true;
  async function look(): Promise<Found | undefined> {
    if (!isFirst) await callers.recheck(request);
    return poll.look((milliseconds) => timers.push(setTimeout(wake, milliseconds)));
  }

  try {
    for (; ; isFirst = false) {
      // Watch first, then look, so that what arrives in between is not missed.
      const woken = new Promise<void>((resolve) => (wake = resolve));
      const unwatch = await wakeUps.watch(poll.key, wake);
      try {
        const found = await (isFirst ? look().finally(place.leave) : place.during(look));
        if (found !== undefined || over) return found;
        await woken;
      } finally {
        unwatch();
      }
      if (over) return undefined;
    }
  } finally {
    timers.forEach(clearTimeout);
    stopping.removeEventListener('abort', end);
  }
}
