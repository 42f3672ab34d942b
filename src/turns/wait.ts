// The rules of waiting. Times are epoch milliseconds.
import type { Topic } from '../conversations/topic.js';
import { Refusal } from '../platform/failures.js';
import type { Waiting, WaitKind } from '../status/waiting.js';

export const waitLimits = { daysAhead: 45, alertAfterMs: 3_600_000, remindersPerTopic: 20 } as const;

/** A wait, with whom and what it holds. */
export interface Wait extends Waiting {
  agent: string;
  /** Null if it holds all of the agent's topics. */
  topic: Topic | null;
  since: string;
}

export interface WaitTiming {
  until: number | null;
  nextTryAt: number | null;
  /** How many trial turns have found that it was not over. */
  trials: number;
}

/** One minute, doubling up to thirty. */
function trialBackOffMs(trials: number): number {
  return Math.min(2 ** trials, 30) * 60_000;
}

/**
 * A wait's timing after a deferral, or undefined if that changes nothing. Turns that were already running when the
 * wait began defer too. They count as no trial, and can only name a later end.
 */
export function timingAfterDeferral(
  known: WaitTiming | undefined,
  { until, isTrial }: { until: number | null; isTrial: boolean },
  now: number,
): WaitTiming | undefined {
  if (known && !isTrial) {
    const isLater = until !== null && until > (known.until ?? 0);
    return isLater ? { until, nextTryAt: until, trials: known.trials } : undefined;
  }
  const trials = known ? known.trials + 1 : 0;
  return { until, nextTryAt: until ?? now + trialBackOffMs(trials), trials };
}

/** What happens when a wait's timer fires. Only a topic's deferral to a known time is trusted to be over. */
export function onTimer({ kind, scope, until }: Pick<Waiting, 'kind' | 'scope' | 'until'>): 'trial' | 'remind' | 'end' {
  if (kind === 'reminder') return 'remind';
  return kind === 'deferred' && (scope === 'agent' || until === null) ? 'trial' : 'end';
}

/** Why a person cannot cut this wait short, if they cannot. */
export function whyNotNow(kind: WaitKind, isAdmin: boolean): string | undefined {
  if (kind === 'paused') return 'The agent is paused. An admin can resume it with `doorsill agent resume`.';
  if (kind === 'budget')
    return 'A budget is spent. An admin can raise it with `doorsill agent budget` or `doorsill topic budget`.';
  return kind === 'turn_limit' && !isAdmin ? "Only an admin can lift a topic's limit of turns." : undefined;
}

export function refuseUnlessAhead(field: string, time: number, now: number): void {
  if (time <= now)
    throw new Refusal('invalid', `${field}: It is in the past. It is now ${new Date(now).toISOString()}.`);
  if (time > now + waitLimits.daysAhead * 86_400_000)
    throw new Refusal('invalid', `${field}: It is more than ${waitLimits.daysAhead} days ahead.`);
}

/** A short back-off is slept through in the turn's workflow. A longer one is a wait, which people see and can cut short. */
export function retryDelay(failedAttempts: number, retrySeconds: number[]): { sleepMs: number; waitMs: number } {
  const delayMs = (retrySeconds[failedAttempts - 1] ?? 0) * 1000;
  return delayMs <= 10_000 ? { sleepMs: delayMs, waitMs: 0 } : { sleepMs: 0, waitMs: delayMs };
}

/** `startTimes` are those of a topic's turns in the last hour, oldest first. At the limit, it waits until half are older. */
export function turnLimitEnd(startTimes: number[], turnsPerHour: number): number | undefined {
  const middle = startTimes.at(-Math.floor(turnsPerHour / 2) - 1);
  return startTimes.length >= turnsPerHour && middle !== undefined ? middle + 3_600_000 : undefined;
}
