// Brings a worktree into line with the remote where that can lose nothing, and says what it did or could not do.

import { stepFor } from './decisions.js';
import type { Sighting } from './fetch.js';
import { readBranchName } from './topic-branch.js';
import { Worktree } from './worktree.js';

export interface Looking {
  worktree: Worktree;
  seen: Sighting;
  /** The heads of the topic's merged pull requests. */
  mergedTips: string[];
  /** Something that the agent left running may be using the files. */
  isBusy: boolean;
}

/** What the agent is told, and whether the worktree's files have changed. */
export interface Finding {
  note?: string;
  hasMoved?: boolean;
  /** The next look will not find it again. Nor will it a move. */
  isNews?: boolean;
}

const short = (tip: string): string => tip.slice(0, 12);
const commits = (count: number): string => `${count} commit${count === 1 ? '' : 's'}`;

export function tipOf({ branches }: Sighting, name: string | undefined, where: 'local' | 'remote'): string | undefined {
  return branches.find((branch) => branch.name === name && branch.remote === (where === 'remote'))?.tip;
}

/** For a worktree that is on its branch. */
export async function followRemote(
  { worktree, seen, isBusy }: Looking,
  branch: string,
  localTip: string,
  remoteTip: string,
): Promise<Finding> {
  const { tips, lastShared } = await worktree.pushHistory(branch);
  const [ahead, unpushed, behind, hasChanges] = await Promise.all([
    worktree.countBeyond(localTip, [remoteTip, seen.baseTip]),
    worktree.countBeyond(localTip, [remoteTip, seen.baseTip, ...tips]),
    worktree.countBeyond(remoteTip, [localTip]),
    isBusy || worktree.hasChanges(),
  ]);
  // A person can push from the same clone.
  const isRemoteAsLeft = lastShared === remoteTip && (await worktree.hasBeenAt(branch, remoteTip));
  const step = stepFor({ ahead, unpushed, behind, hasChanges, isRemoteAsLeft });
  if (step === 'none') return {};
  const what =
    unpushed < ahead
      ? `Someone has rewritten ${branch} on the remote`
      : `Someone has pushed ${commits(behind)} to ${branch}`;
  if (step === 'warn' || isBusy || (await worktree.moveTo(branch, remoteTip))) {
    return {
      note:
        `${what}, which is now at ${short(remoteTip)}. Your worktree has work of its own, so it was left as it is. ` +
        `Put your work on top of that commit before you push, and do not force a push over it.`,
    };
  }
  await worktree.track(branch, remoteTip);
  return {
    hasMoved: true,
    note: `${what}. Your worktree has followed, from ${short(localTip)} to ${short(remoteTip)}. Read again any file that you rely on.`,
  };
}

/** A branch with nothing on it yet moves with its base. Of any other, the agent is told once how far behind it is. */
export async function followBase({ worktree, seen, isBusy }: Looking, branch: string): Promise<Finding> {
  const { base, baseTip } = seen;
  const [ahead, behind] = await Promise.all([
    worktree.countBeyond('HEAD', [baseTip]),
    worktree.countBeyond(baseTip, ['HEAD']),
  ]);
  if (behind === 0) return {};
  const isUnused = ahead === 0 && !tipOf(seen, branch, 'remote') && !isBusy && !(await worktree.hasChanges());
  if (!isUnused || (await worktree.moveTo(branch, baseTip)))
    return { note: `${base} has ${commits(behind)} that your branch lacks.` };
  worktree.record.startedAt[branch] = baseTip;
  return { hasMoved: true, note: `${base} has moved on, and your branch, which had no work yet, has moved with it.` };
}

/** For a worktree that is not on the topic's branch. `start` is where that branch is, or is to begin. */
export async function switchBranch(
  looking: Looking,
  topicId: string,
  { name, start, why }: { name: string; start: string; why?: string },
): Promise<Finding> {
  const { worktree, seen, mergedTips, isBusy } = looking;
  const [current, operation] = await Promise.all([worktree.currentBranch(), worktree.operation()]);
  if (operation)
    return {
      note: `A ${operation} is under way in your worktree. Finish or abort it. This topic's branch is ${name}.`,
    };
  if (current && !readBranchName(topicId, current) && !Object.hasOwn(worktree.record.startedAt, current))
    return {
      note: `Your worktree is not on ${name}, which is this topic's branch, so it was left as it is.${why ? ` The one before it ${why}.` : ''}`,
    };

  const { tips } = current ? await worktree.pushHistory(current) : { tips: [] };
  const unpushed = await worktree.countBeyond('HEAD', [start, seen.baseTip, ...tips, ...mergedTips]);
  const lead = current ? `The branch ${current} ${why ?? 'is no longer in use'}.` : 'Your worktree was on no branch.';
  if (unpushed > 0 || isBusy || (await worktree.hasChanges()) || (await worktree.moveTo(name, start))) {
    return {
      note:
        `${lead} Your worktree has uncommitted or unpushed work, so it was left as it is. Further work belongs on ${name}, ` +
        `from ${short(start)}: switch to that branch or make it, and bring over only what is still needed.`,
    };
  }
  return {
    hasMoved: true,
    note: `${lead} Your worktree is now on ${name}, at ${short(start)}.${why ? ' Another change needs a new pull request.' : ''}`,
  };
}

/** A push after a squash merge brings the branch back, with commits that the base already has in another form. */
export async function checkMerge(
  { worktree, seen }: Looking,
  branch: string,
  { number, headSha }: { number: number; headSha: string },
): Promise<Finding> {
  const isInBranch =
    (await worktree.countBeyond(headSha, ['HEAD'])) === 0 && (await worktree.countBeyond(headSha, [seen.baseTip])) > 0;
  if (!isInBranch) return {};
  return {
    isNews: true,
    note:
      `Pull request #${number} merged ${branch} as of ${short(headSha)}, so later commits are not in ${seen.base}. ` +
      `Run \`git rebase --onto ${short(seen.baseTip)} ${short(headSha)}\` before you open another.`,
  };
}

/** For an agent that may not remember how it left things. */
export async function describeLeftovers({ worktree, seen }: Looking, branch: string): Promise<Finding> {
  const pushed = [seen.baseTip, tipOf(seen, branch, 'remote') ?? seen.baseTip];
  const [hasChanges, unpushed, operation] = await Promise.all([
    worktree.hasChanges(),
    worktree.countBeyond('HEAD', pushed),
    worktree.operation(),
  ]);
  const left = [
    hasChanges && 'uncommitted changes',
    unpushed > 0 && `${commits(unpushed)} that the remote lacks`,
    operation && `an unfinished ${operation}`,
  ].filter(Boolean);
  return left.length === 0 ? {} : { note: `From earlier work, your worktree has ${left.join(' and ')}.` };
}
