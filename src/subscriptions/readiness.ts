// Decides the one state that a topic's own open pull request is in.

import type { Readiness } from '../platform/shared/readiness.js';
import { isUnfinished, wasCancelled } from '../providers/artifact.js';
import { comparisonKeyOfChecks, type Snapshot } from '../providers/snapshot.js';
import { currentOf } from './current.js';

/** For so long after a push, the lack of any check may only mean that none has begun. */
export const checksAppearMs = 30_000;

export interface ReadinessFacts {
  snapshot: Snapshot;
  /** Its topic has a turn open, or work that is yet to be offered. */
  hasWork: boolean;
  /** Its head is younger than `checksAppearMs`. */
  hasNewHead: boolean;
}

/** Null once it is merged or closed. What only a person can move on is waiting for review. */
export function readinessOf({ snapshot, hasWork, hasNewHead }: ReadinessFacts): Readiness | null {
  const { state = 'open', draft, reviews = [], checks } = currentOf(snapshot);
  const { conflict, mergeState, isQueued, isReviewRequested } = snapshot;
  if (state !== 'open') return null;
  const all = checks?.checks ?? [];
  // Where the base names some checks, the others have only to end.
  const counting = all.some(({ required }) => required) ? all.filter(({ required }) => required) : all;

  const reasons: [Readiness['state'], holds: boolean | undefined, reason: string][] = [
    ['working', hasWork, 'Its topic has work in hand.'],
    ['waiting_for_checks', isQueued, 'It is in the merge queue.'],
    ['waiting_for_review', conflict, 'It has a conflict that the agent has not mended.'],
    ['waiting_for_checks', counting.some((check) => check.state === 'failure'), 'A check has failed.'],
    ['waiting_for_checks', all.some(isUnfinished), 'Not all of them have ended.'],
    ['waiting_for_checks', counting.some(wasCancelled), 'A check was cancelled, and has to be run again.'],
    ['waiting_for_checks', all.length === 0 && (hasNewHead || mergeState === 'unstable'), 'None has reported yet.'],
    ['waiting_for_review', draft, 'It is a draft.'],
    ['waiting_for_review', reviews.some((one) => one.state === 'changes_requested'), 'A review requests changes.'],
    ['waiting_for_review', mergeState === 'behind', 'It is behind its base, and the agent has not updated it.'],
    ['waiting_for_review', mergeState === 'blocked', 'Its base asks for more, such as an approval.'],
    ['waiting_for_review', isReviewRequested && !reviews.some((one) => one.state === 'approved'), 'One is requested.'],
    ['waiting_for_checks', mergeState === undefined, 'Whether it can be merged is still being worked out.'],
  ];
  const [waiting, , reason] = reasons.find(([, holds]) => holds) ?? [];
  if (waiting && reason) return { state: waiting, reason };
  const hasUnpassed = all.some((check) => check.state !== 'success');
  return {
    state: 'ready',
    reason: hasUnpassed ? 'A check did not pass, but no rule asks for it.' : 'Nothing blocks it.',
  };
}

/** Whether this step may have changed the host's own answer, of which it sends no webhook. */
export function bearsOnMerge(before: Snapshot, after: Snapshot): boolean {
  const key = ({ fields: { state, head, base, draft }, reviews, checks }: Snapshot): string =>
    JSON.stringify([
      state?.state,
      head,
      base,
      draft,
      Object.values(reviews)
        .map(({ verdict }) => verdict)
        .sort(),
      comparisonKeyOfChecks(checks),
    ]);
  return key(before) !== key(after);
}
