/** A review with as many comments as a turn holds has all started within the two seconds that its parts are held. */
export const pace = { burst: 35, gapMs: 100, longestDelayMs: 300_000 } as const;

/**
 * Says how long each event of a party is to be put off. Its events all lock one row, so running more of them at once
 * only fills the workers, and an eager start would take them past Temporal's fairness. Times are in milliseconds.
 */
export function pacer(): (party: string, now: number) => number {
  /** When each party will have its whole burst again. The one that was heard longest ago comes first. */
  const restedAt = new Map<string, number>();
  const burstMs = pace.burst * pace.gapMs;
  return (party, now) => {
    for (const [other, time] of restedAt) {
      if (time > now) break;
      restedAt.delete(other);
    }
    const owedMs = Math.min(
      Math.max((restedAt.get(party) ?? now) - now, 0) + pace.gapMs,
      burstMs + pace.longestDelayMs,
    );
    restedAt.delete(party);
    restedAt.set(party, now + owedMs);
    return Math.max(Math.round(owedMs - burstMs), 0);
  };
}
