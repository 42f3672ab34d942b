// Decides whether an agent may write now. All agents share one app, and so one limit at the provider.
import { type Provider, providers } from '../providers/provider.js';

/** The most that all agents together may write in an hour. */
export type WritesPerHour = Record<Provider, number>;

export interface WriteLimit {
  per: 'minute' | 'hour';
  writes: number;
}

export interface CountedWrite {
  agentId: string;
  /** Zero while it has yet to be made. */
  msAgo: number;
}

export interface Overspent extends WriteLimit {
  /** How many of that period's writes are the agent's. */
  own: number;
  waitMs: number;
}

const periodMs = { minute: 60_000, hour: 3_600_000 };

export function writeLimits(provider: Provider, perHour: WritesPerHour): WriteLimit[] {
  const [writes, share] = [perHour[provider], providers[provider].writesInOneMinute];
  return [
    { per: 'hour', writes },
    { per: 'minute', writes: Math.ceil(writes * share) },
  ];
}

/** The limit that holds the agent back for longest, if any does. */
export function findOverspent(agentId: string, writes: CountedWrite[], limits: WriteLimit[]): Overspent | undefined {
  return limits.flatMap((limit) => underLimit(agentId, writes, limit) ?? []).sort((a, b) => b.waitMs - a.waitMs)[0];
}

/**
 * An agent may write while it has used less than is left. So one alone gets half of the limit, several settle on equal
 * shares, and one more share stays free for whoever comes next.
 */
function underLimit(agentId: string, writes: CountedWrite[], limit: WriteLimit): Overspent | undefined {
  const oldestFirst = writes.filter(({ msAgo }) => msAgo < periodMs[limit.per]).sort((a, b) => b.msAgo - a.msAgo);
  const own = oldestFirst.filter((write) => write.agentId === agentId).length;
  let [used, left, waitMs] = [own, limit.writes - oldestFirst.length, 0];
  for (const write of oldestFirst) {
    if (used < left) break;
    waitMs = periodMs[limit.per] - write.msAgo;
    left += 1;
    if (write.agentId === agentId) used -= 1;
  }
  return waitMs > 0 ? { ...limit, own, waitMs } : undefined;
}
