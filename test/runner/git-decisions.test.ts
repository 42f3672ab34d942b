import { expect, test } from 'vitest';
import { endOfBranch, stepFor } from '../../src/runner/git/decisions.js';

const fresh = { round: 1, localTip: 'start', startedAt: 'start', pushedTips: [], merged: [] };
const mergedAt = (headSha) => [{ number: 7, headSha }];
const inSeven = 'was merged in pull request #7';

test.each([
  ['that is new', {}, undefined],
  ['that is on the remote', { remoteTip: 'a', pushedTips: ['a'] }, undefined],
  ['whose tip on the remote was merged', { remoteTip: 'a', merged: mergedAt('a') }, inSeven],
  ['that was pushed to after its merge', { remoteTip: 'b', pushedTips: ['a'], merged: mergedAt('a') }, undefined],
  ['that was merged and deleted', { pushedTips: ['a'], merged: mergedAt('a') }, inSeven],
  ['whose own tip was merged, unseen', { localTip: 'a', merged: mergedAt('a') }, inSeven],
  ['that was deleted unmerged', { pushedTips: ['a'] }, 'was deleted on the remote'],
  ['that another runner pushed, and that was merged', { merged: mergedAt('a') }, 'was merged'],
  ['that begins where the last was merged', { round: 2, merged: mergedAt('start') }, undefined],
])('the end of a branch %s', (_name, facts, expected) => {
  expect(endOfBranch({ ...fresh, ...facts })).toBe(expected);
});

const level = { ahead: 0, unpushed: 0, behind: 0, isRemoteAsLeft: false, hasChanges: false };

test.each([
  ['is level with the remote', {}, 'none'],
  ['has only unpushed commits', { ahead: 2, unpushed: 2 }, 'none'],
  ['was rebased by its agent', { ahead: 2, unpushed: 2, behind: 2, isRemoteAsLeft: true }, 'none'],
  ['is behind', { behind: 1 }, 'fast-forward'],
  ['has nothing but what the remote rewrote', { ahead: 2, behind: 1 }, 'follow'],
  ['has nothing but what the remote dropped', { ahead: 1 }, 'follow'],
  ['has changes, and the remote was rewritten', { ahead: 2, behind: 1, hasChanges: true }, 'warn'],
  ['has unpushed commits, and the remote has moved', { ahead: 1, unpushed: 1, behind: 1 }, 'warn'],
])('a worktree that %s', (_name, difference, expected) => {
  expect(stepFor({ ...level, ...difference })).toBe(expected);
});
