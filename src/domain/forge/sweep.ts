import type { Provider } from '../webhooks.js';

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
  /** For each provider that it gave up on until the next sweep, why. */
  cutShort: Partial<Record<Provider, string>>;
}
