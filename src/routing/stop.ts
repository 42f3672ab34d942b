// Decides what a stop comes to, since stops and prompts can arrive in any order.

/** Times are epoch milliseconds. */
export interface StopTimes {
  /** When it happened at an origin. Undefined for a stop made in Doorsill, which comes after every prompt there. */
  at: number | undefined;
  now: number;
  newestPromptAt: number | null;
  earlierStopAt: number | null;
}

/** A prompt written up to `stoppedAt` is dropped, however late it comes. A stop older than a prompt cancels nothing. */
export function decideStop({ at, now, newestPromptAt, earlierStopAt }: StopTimes): {
  stoppedAt: number;
  cancels: boolean;
} {
  const newest = newestPromptAt ?? -Infinity;
  const happenedAt = at ?? Math.max(now, newest);
  return { stoppedAt: Math.max(happenedAt, earlierStopAt ?? -Infinity), cancels: happenedAt >= newest };
}
