import {
  Check,
  CircleCheck,
  CircleDashed,
  CircleDot,
  CircleSlash,
  Eye,
  FileDiff,
  GitMerge,
  GitPullRequest,
  GitPullRequestClosed,
  GitPullRequestDraft,
  LoaderCircle,
  MessageSquare,
  Radar,
  X,
} from 'lucide-react';
import type { Readiness, WatchedArtifact } from '../../client/index.js';
import type { Look } from './badge.js';

export const checkLooks: Record<'success' | 'failure' | 'pending', Look> = {
  success: ['Passed', 'good', Check],
  failure: ['Failed', 'bad', X],
  pending: ['Running', 'warn', CircleDashed],
};

export const wasCancelled = ({ detail }: { detail: string }): boolean => detail === 'cancelled' || detail === 'stale';

/** A skipped job must not look like a pass, nor one that has ended or has yet to begin as if it were running. */
export function checkLook({ state, detail }: { state: keyof typeof checkLooks; detail: string }): Look {
  if (wasCancelled({ detail })) return ['Cancelled', 'warn', CircleSlash];
  if (detail === 'unknown') return ['Ended with no result', 'warn', CircleSlash];
  if (detail === 'queued' || detail === 'requested') return ['Queued', 'warn', CircleDashed];
  if (detail === 'waiting' || (detail === 'action_required' && state === 'pending'))
    return ['Waiting for approval', 'warn', CircleDashed];
  if (detail === 'expected') return ['Required, and yet to report', 'warn', CircleDashed];
  if (detail === 'skipped') return ['Skipped', 'muted', CircleSlash];
  return detail === 'neutral' ? ['Neutral', 'muted', CircleSlash] : checkLooks[state];
}

export const readinessLooks: Record<Readiness['state'], Look> = {
  working: ['The agent is working', 'busy', LoaderCircle],
  waiting_for_checks: ['Waiting for checks', 'warn', CircleDashed],
  waiting_for_review: ['Waiting for review', 'warn', Eye],
  ready: ['Ready to merge', 'good', GitMerge],
};

export const verdictLooks: Record<'approved' | 'changes_requested' | 'commented' | 'dismissed', Look> = {
  approved: ['approved', 'good', Check],
  changes_requested: ['requested changes', 'bad', FileDiff],
  commented: ['reviewed', 'muted', MessageSquare],
  dismissed: ['had a review dismissed', 'muted', CircleSlash],
};

export const pullLooks: Record<'open' | 'closed' | 'merged', Look> = {
  open: ['Open', 'good', GitPullRequest],
  closed: ['Closed', 'bad', GitPullRequestClosed],
  merged: ['Merged', 'merged', GitMerge],
};

export function artifactLook({ scope, kind, current }: Pick<WatchedArtifact, 'scope' | 'kind' | 'current'>): Look {
  const { state, stateName, draft, gone } = current;
  if (scope === 'container') return ['New ones', 'muted', Radar];
  if (gone) return [gone, 'muted', CircleSlash];
  if (kind === 'issue') {
    return state === 'closed'
      ? [stateName ?? 'Closed', 'merged', CircleCheck]
      : [stateName ?? 'Open', 'good', CircleDot];
  }
  if (state === 'merged' || state === 'closed') return pullLooks[state];
  return draft ? ['Draft', 'muted', GitPullRequestDraft] : pullLooks.open;
}
