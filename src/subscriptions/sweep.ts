import { type Provider, providers } from '../providers/provider.js';

export const sweepCounts = [
  'targets',
  'requests',
  'notModified',
  'diffs',
  'catchUps',
  'recovered',
  'failures',
] as const;
export type SweepCounts = Record<(typeof sweepCounts)[number], number>;

export interface Sweep extends SweepCounts {
  id: number;
  startedAt: string;
  endedAt: string | null;
  /** How many targets it set out to check. */
  total: number;
  /** For each provider or rate limit bucket that it gave up on until the next sweep, why. */
  cutShort: Record<string, string>;
}

/** Names what shares one rate limit. */
export function rateLimitBucketOf({ provider, repo }: { provider: Provider; repo: string }): string {
  return providers[provider].rateLimitPer === 'owner'
    ? `${provider}/${repo.slice(0, repo.indexOf('/')).toLowerCase()}`
    : provider;
}
