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

/** Something that a sweep healed, and how; or that it could not read, and why. */
export interface Finding {
  subject: string;
  detail: string;
}

export const findingsKept = 20;

/** The first `findingsKept` of each. The counts have them all. */
export type Findings = Record<'healed' | 'failed', Finding[]>;

export interface Sweep extends SweepCounts, Findings {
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
