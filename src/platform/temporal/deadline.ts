import type { Client } from '@temporalio/client';
import pTimeout from 'p-timeout';

/** The native connection applies a deadline to each of its own retries, so the timer bounds the whole. */
export function within<Result>(temporal: Client, milliseconds: number, call: () => Promise<Result>): Promise<Result> {
  return pTimeout(temporal.withDeadline(Date.now() + milliseconds, call), {
    milliseconds,
    message: `Temporal, or Postgres on the way to it, did not answer within ${milliseconds} ms.`,
  });
}

/** Inside the time that a local activity has. */
export function promptly<Result>(temporal: Client, call: () => Promise<Result>): Promise<Result> {
  return within(temporal, 3500, call);
}
