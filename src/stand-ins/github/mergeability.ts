// Whether a pull request can be merged, by its commits and by the rules of its base.
import { latestRuns, latestStatuses } from './checks.js';
import type { PullRequest, Repository } from './records.js';
import { isPullRequest } from './references.js';
import { askGit, commitOf } from './repositories.js';

/** A read starts the work and gets no answer. With no git behind the repository, only `setMergeable` ends it. */
export function askMergeability({ pull, repository, closedAt }: PullRequest): void {
  if (pull.mergeable !== null || closedAt || !repository.gitDirectory) return;
  if (!pull.isBeingWorkedOut) return void (pull.isBeingWorkedOut = true);
  const commits = [`refs/heads/${pull.base.branch}`, pull.head.sha];
  if (askGit(repository, 'merge-base', ...commits) === undefined) return;
  pull.mergeable = askGit(repository, 'merge-tree', '--write-tree', ...commits) !== undefined;
  pull.isBehind = askGit(repository, 'merge-base', '--is-ancestor', ...commits) === undefined;
}

/** No webhook tells of it, and no `updated_at` changes. */
export function forgetMergeability(repository: Repository, base: string): void {
  for (const { pull, closedAt } of [...repository.artifacts.values()].filter(isPullRequest))
    if (!closedAt && pull.base.branch === base)
      Object.assign(pull, { mergeable: null, isBeingWorkedOut: false, isBehind: true });
}

/** In REST's words. GraphQL has the same in upper case, but calls a draft blocked. */
export function mergeableState({ pull, repository }: PullRequest): string {
  if (!pull.mergeable) return pull.mergeable === null ? 'unknown' : 'dirty';
  if (pull.draft) return 'draft';
  const { checks = [], strict, approvals = 0 } = repository.protections.get(pull.base.branch) ?? {};
  if (strict && checks.length > 0 && pull.isBehind) return 'behind';

  const commit = commitOf(repository, pull.head.sha);
  const passed = new Map([
    ...commit.suites
      .flatMap(latestRuns)
      .map(({ name, conclusion }) => [name, ['success', 'neutral', 'skipped'].includes(conclusion ?? '')] as const),
    ...latestStatuses(commit).map(({ context, state }) => [context, state === 'success'] as const),
  ]);
  const verdicts = new Map(
    pull.reviews.filter(({ state }) => state !== 'commented').map(({ user, state }) => [user, state]),
  );
  const approved = [...verdicts.values()].filter((state) => state === 'approved').length;
  if (approved < approvals || !checks.every((name) => passed.get(name))) return 'blocked';
  return [...passed.values()].every(Boolean) ? 'clean' : 'unstable';
}
