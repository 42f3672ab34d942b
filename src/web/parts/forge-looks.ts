import {
  Check,
  CircleCheck,
  CircleDashed,
  CircleDot,
  CircleSlash,
  FileDiff,
  GitMerge,
  GitPullRequest,
  GitPullRequestClosed,
  GitPullRequestDraft,
  MessageSquare,
  Radar,
  X,
} from 'lucide-react';
import type { WatchedArtifact } from '../../client/index.js';
import type { Look } from './badge.js';

export const checkLooks: Record<'success' | 'failure' | 'pending', Look> = {
  success: ['Passed', 'good', Check],
  failure: ['Failed', 'bad', X],
  pending: ['Running', 'warn', CircleDashed],
};

export const verdictLooks: Record<'approved' | 'changes_requested' | 'commented' | 'dismissed', Look> = {
  approved: ['approved', 'good', Check],
  changes_requested: ['requested changes', 'bad', FileDiff],
  commented: ['reviewed', 'muted', MessageSquare],
  dismissed: ['had a review dismissed', 'muted', CircleSlash],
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
  if (state === 'merged') return ['Merged', 'merged', GitMerge];
  if (state === 'closed') return ['Closed', 'bad', GitPullRequestClosed];
  return draft ? ['Draft', 'muted', GitPullRequestDraft] : ['Open', 'good', GitPullRequest];
}
