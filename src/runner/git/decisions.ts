// Decides what becomes of a topic's branch, from what git and the server say of it.

import type { WorkRepo } from '../../client/index.js';

export interface BranchFacts {
  /** Which of the topic's branches it is, from 1. */
  round: number;
  localTip?: string;
  remoteTip?: string;
  /** Where the runner began it. */
  startedAt?: string;
  /** What it is known to have been on the remote. */
  pushedTips: string[];
  merged: NonNullable<WorkRepo['merged']>;
}

/** Why no more work belongs on the branch, in words that follow "It". Undefined while it is in use. */
export function endOfBranch({
  round,
  localTip,
  remoteTip,
  startedAt,
  pushedTips,
  merged,
}: BranchFacts): string | undefined {
  const mergedAt = (tips: (string | undefined)[]): string | undefined => {
    const pull = merged.find(({ headSha }) => tips.includes(headSha));
    return pull && `was merged in pull request #${pull.number}`;
  };
  // One that has been pushed to since its merge may have another pull request.
  if (remoteTip) return mergedAt([remoteTip]);
  const wasMerged = mergedAt([...pushedTips, localTip === startedAt ? undefined : localTip]);
  if (wasMerged || pushedTips.length > 0) return wasMerged ?? 'was deleted on the remote';
  // Its clone has no trace of the push, as after a prune or on another runner.
  return round <= merged.length ? 'was merged' : undefined;
}

export interface Difference {
  /** Commits that the worktree has and neither the remote branch nor its base, and how many of those were never pushed. */
  ahead: number;
  unpushed: number;
  behind: number;
  /** The remote is where the worktree last left it. */
  isRemoteAsLeft: boolean;
  hasChanges: boolean;
}

/** `follow`: the remote was rewritten, and the worktree has nothing to lose. `warn`: it has. */
export function stepFor({
  ahead,
  unpushed,
  behind,
  isRemoteAsLeft,
  hasChanges,
}: Difference): 'none' | 'fast-forward' | 'follow' | 'warn' {
  if (isRemoteAsLeft || (behind === 0 && unpushed === ahead)) return 'none';
  if (ahead === 0) return 'fast-forward';
  return unpushed === 0 && !hasChanges ? 'follow' : 'warn';
}
