// Where a topic's commits and branches are kept: in a clone that topics share, or in a sandbox, in its own repository.
import { existsSync } from 'node:fs';
import { readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { type Clone, Clones } from './clones.js';
import { type Git, whyNot } from './git.js';
import { unlockConfig } from './own-repository.js';
import type { WorktreeRecord } from './record.js';
import type { Route } from './settings.js';
import { Worktree } from './worktree.js';

export interface Store {
  worktree: Worktree;
  /** The same, with git's output in the turn's log. */
  loud: Worktree;
  /** Where the topic's own refs can be read, even before it has a worktree. */
  refs: Worktree;
  /** Where the remote is fetched to. Only the runner's own git, outside any sandbox, runs there. */
  fetchPath: string;
  /** It has no files yet. */
  isNew: boolean;
  /** Gives a new worktree its files. With no `start`, the branch exists. */
  checkOut(branch: string, start: string | undefined): Promise<void>;
}

export interface StoreRequest {
  clones: Clones;
  clone: Clone;
  route: Route;
  directory: string;
  record: WorktreeRecord;
  save(this: void): void;
  /** The runner's own, and the same with its output in the turn's log. */
  git: Git;
  loud: Git;
  signal: AbortSignal;
}

export function hasCheckout({ directory, record }: Pick<StoreRequest, 'directory' | 'record'>): boolean {
  return record.stage !== 'making' && existsSync(join(directory, '.git'));
}

/** Clears the way for a new worktree. No agent has worked in one that was left half made. */
export async function beginMaking({ directory, record, save }: StoreRequest): Promise<void> {
  if (record.stage === 'making') await rm(directory, { recursive: true, force: true });
  else if (existsSync(directory) && (await readdir(directory)).length > 0)
    throw new Error(
      `${directory} has files, but is no longer a git worktree. Save what you need of them, and remove it.`,
    );
  Object.assign(record, { stage: 'making', beforeSetUp: undefined, leftBySetUp: {} });
  save();
}

export async function openSharedStore(request: StoreRequest): Promise<Store> {
  const { clones, clone, route, directory, record, save, git, loud, signal } = request;
  const isNew = !hasCheckout(request);
  // An existing worktree may belong to an earlier clone, or date from a time with a sandbox.
  const path = isNew ? clone.path : directory;
  if (isNew && clone.options.path === undefined) await clones.ensure(path, route.origin, loud, signal);
  if (!isNew) await unlockConfig(directory);

  return {
    worktree: new Worktree(git, directory, record, save),
    loud: new Worktree(loud, directory, record),
    refs: new Worktree(git, path, record),
    fetchPath: path,
    isNew,
    async checkOut(branch, start) {
      await beginMaking(request);
      const words = start ? ['--no-track', '-b', branch, directory, start] : [directory, branch];
      // Forced twice, since git still lists a worktree that was deleted, and locks one until it is made.
      const failure = await whyNot(loud(path, ['worktree', 'add', '--quiet', '--force', '--force', ...words]));
      // Git removes one that it could not check out. One that stays has only had its hook fail.
      if (failure && !existsSync(join(directory, '.git'))) throw new Error(failure);
    },
  };
}
