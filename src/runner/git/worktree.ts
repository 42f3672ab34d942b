import { randomUUID } from 'node:crypto';
import { existsSync, lstatSync } from 'node:fs';
import { join } from 'node:path';
import { type Git, ifGitFails, whyNot } from './git.js';
import type { WorktreeRecord } from './record.js';

const followedMark = 'doorsill: followed';

/** What git keeps while it is in the middle of something, and what that is called. */
const operations = {
  'rebase-merge': 'rebase',
  'rebase-apply': 'rebase',
  MERGE_HEAD: 'merge',
  CHERRY_PICK_HEAD: 'cherry-pick',
  REVERT_HEAD: 'revert',
  BISECT_LOG: 'bisection',
};

/** The commits that a branch is known to have had on the remote. */
export interface PushHistory {
  tips: string[];
  /** The latest that the worktree pushed or caught up with. */
  lastShared?: string;
}

/** Questions to git about one worktree, and the few changes that the runner makes to it. */
export class Worktree {
  constructor(
    private readonly git: Git,
    readonly directory: string,
    readonly record: WorktreeRecord,
    readonly save: () => void = () => undefined,
  ) {}

  run(...words: string[]): Promise<string> {
    return this.git(this.directory, words);
  }

  /** Blank if HEAD is detached. */
  currentBranch(): Promise<string> {
    return this.run('branch', '--show-current');
  }

  async operation(): Promise<string | undefined> {
    const gitDirectory = await this.run('rev-parse', '--absolute-git-dir');
    return Object.entries(operations).find(([file]) => existsSync(join(gitDirectory, file)))?.[1];
  }

  /** Each path that has changes, with a mark that differs after any further one. */
  async changes(): Promise<[path: string, mark: string][]> {
    const listed = await this.run(
      'status',
      '--porcelain',
      '-z',
      '--no-renames',
      '--untracked-files=all',
      '--ignore-submodules=none',
    );
    return listed
      .split('\0')
      .filter(Boolean)
      .map((entry) => {
        const file = lstatSync(join(this.directory, entry.slice(3)), { throwIfNoEntry: false });
        // A submodule can change within, and look the same from here.
        return [
          entry.slice(3),
          file?.isDirectory() ? randomUUID() : `${entry.slice(0, 2)} ${file?.size} ${file?.ctimeMs}`,
        ];
      });
  }

  /** What is still as set-up left it does not count. */
  async hasChanges(): Promise<boolean> {
    return (await this.changes()).some(([path, mark]) => this.record.leftBySetUp[path] !== mark);
  }

  /** How many commits `tip` has that none of `others` has. One that the clone lacks is ignored. */
  async countBeyond(tip: string, others: string[]): Promise<number> {
    return Number(await this.run('rev-list', '--count', '--ignore-missing', tip, '--not', ...others, '--'));
  }

  async pushHistory(branch: string): Promise<PushHistory> {
    const ref = `refs/remotes/origin/${branch}`;
    const [current, log] = await Promise.all([
      this.run('for-each-ref', '--format=%(objectname)', ref),
      this.run('log', '--walk-reflogs', '--no-show-signature', '--max-count=200', '--format=%H %gs', ref, '--').catch(
        ifGitFails(''),
      ),
    ]);
    const entries = Array.from(log.matchAll(/^(\w+) (.*)$/gm), ([, tip = '', why = '']) => ({ tip, why }));
    const tips = [current, this.record.pushed[branch] ?? '', ...entries.map(({ tip }) => tip)].filter(Boolean);
    return {
      tips: [...new Set(tips)],
      lastShared: entries.find(({ why }) => ['update by push', followedMark].includes(why))?.tip,
    };
  }

  /** Whether the local branch has ever been at this commit. */
  async hasBeenAt(branch: string, tip: string): Promise<boolean> {
    const log = await this.run('rev-list', '--walk-reflogs', '--max-count=200', `refs/heads/${branch}`, '--');
    return log.includes(tip);
  }

  /** Puts the worktree on `branch`, at `tip`. Returns why not, if a file or an unfinished merge is in the way. */
  async moveTo(branch: string, tip: string): Promise<string | undefined> {
    const operation = await this.operation();
    if (operation) return `A ${operation} is under way.`;
    this.record.movedFrom ??= await this.run('rev-parse', 'HEAD');
    this.save();
    const failure = await whyNot(
      this.run('checkout', '--quiet', '--no-overwrite-ignore', '--no-track', '-B', branch, tip),
    );
    // A hook that fails does so after the move.
    const hasMoved =
      !failure || ((await this.currentBranch()) === branch && (await this.run('rev-parse', 'HEAD')) === tip);
    return hasMoved ? undefined : failure;
  }

  /** Moves `origin/NAME`. Returns why not, if it is locked. */
  track(name: string, tip: string): Promise<string | undefined> {
    return whyNot(this.run('update-ref', '--create-reflog', '-m', followedMark, `refs/remotes/origin/${name}`, tip));
  }
}
