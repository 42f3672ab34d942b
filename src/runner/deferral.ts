import { ApiError, type Deferral, type DoorsillClient } from '../client/index.js';
import { cut } from './text.js';

const reasonLimit = 500;
/** A day short of the server's limit, since the two clocks may differ. */
const longestMs = 44 * 24 * 60 * 60 * 1000;

export interface Delay {
  /** Shown to people. */
  reason: string;
  scope: NonNullable<Deferral['scope']>;
  /** In milliseconds since 1970. */
  endsAt?: number;
}

/** The work cannot be done now, through no fault of its own. */
export class TurnDeferred extends Error {
  constructor(readonly delay: Delay) {
    super(delay.reason);
  }
}

/** Keeps within what the server accepts: a past end is left out, and a far one is brought nearer. */
export function toDeferral({ reason, scope, endsAt }: Delay, now: number): Deferral {
  const isAhead = endsAt !== undefined && endsAt > now;
  const until = isAhead ? new Date(Math.min(endsAt, now + longestMs)).toISOString() : undefined;
  return { reason: cut(reason, reasonLimit), scope, until };
}

/**
 * If the server's clock has passed the end, the turn is deferred with none. A server from before deferrals is
 * told that the turn failed, so that people see the cause. Safe to repeat.
 */
export async function sendDeferral(
  api: Pick<DoorsillClient, 'deferTurn' | 'failTurn'>,
  turnId: string,
  delay: Delay,
  signal: AbortSignal,
): Promise<void> {
  const deferral = toDeferral(delay, Date.now());
  try {
    await api.deferTurn(turnId, deferral, signal);
  } catch (error) {
    if (error instanceof ApiError && error.status === 404) return api.failTurn(turnId, delay.reason, signal);
    if (!(error instanceof ApiError && error.status === 400 && deferral.until)) throw error;
    await api.deferTurn(turnId, { ...deferral, until: undefined }, signal);
  }
}
