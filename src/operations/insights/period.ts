import { Refusal } from '../../platform/failures.js';
import type { InsightsQuery, Period } from '../../platform/shared/insights.js';
import type { Span } from './fact.js';

const dayMs = 86_400_000;
const mostSteps = 92;

const startOfDay = (time: number): number => Math.floor(time / dayMs) * dayMs;

/** By default, the 30 days of UTC that end with today. */
export function spanOf(query: InsightsQuery, now: number): Span {
  const until = query.until ? Date.parse(query.until) : startOfDay(now) + dayMs;
  const since = query.since ? Date.parse(query.since) : until - 30 * dayMs;
  if (since >= until) throw new Refusal('invalid', 'since: It must be before until, which is today by default.');
  return { since, until };
}

export function periodOf({ since, until }: Span): Period {
  return { since: new Date(since).toISOString(), until: new Date(until).toISOString() };
}

/** Days of UTC, or as few whole weeks as keep the series short. The first and last are cut to the span. */
export function stepsOf({ since, until }: Span): Span[] {
  const start = startOfDay(since);
  const days = Math.ceil((until - start) / dayMs);
  const stepDays = days <= mostSteps ? 1 : 7 * Math.ceil(days / 7 / mostSteps);
  return Array.from({ length: Math.ceil(days / stepDays) }, (_step, index) => ({
    since: Math.max(since, start + index * stepDays * dayMs),
    until: Math.min(until, start + (index + 1) * stepDays * dayMs),
  }));
}
