import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { GitFailure, ifGitFails, whyNot } from './git.js';
import { isOwnRepository } from './own-repository.js';
import { dropIfStalled } from './repository.js';
import { Worktree } from './worktree.js';

/** Brings what a checkout alone does not: submodules, and files in Git LFS. Returns why not, if that fails. */
export async function fillIn(worktree: Worktree): Promise<string | undefined> {
  const failures = [await whyNot(updateSubmodules(worktree)), await whyNot(pullLargeFiles(worktree))];
  return failures.filter(Boolean).join(' ') || undefined;
}

/** Only those that are missing, or are as the commit before a move had them. Any other holds the agent's work. */
async function updateSubmodules(worktree: Worktree): Promise<void> {
  if (!existsSync(join(worktree.directory, '.gitmodules'))) return;
  const { movedFrom } = worktree.record;
  const paths: string[] = [];
  const listed = await worktree.run('submodule', 'status');
  for (const [, state, tip, path = ''] of listed.matchAll(/^([-+])(\w+) (.+?)(?: \(\S*\))?$/gm)) {
    const isUntouched = async (): Promise<boolean> =>
      tip === (await worktree.run('rev-parse', `${movedFrom}:${path}`).catch(ifGitFails(''))) &&
      (await worktree.run('-C', path, 'status', '--porcelain')) === '' &&
      (await worktree.run('-C', path, 'rev-list', '--max-count=1', 'HEAD', '--not', '--remotes', '--tags')) === '';
    if (state === '-' || (movedFrom && (await isUntouched()))) paths.push(`:(literal)${path}`);
  }
  // Either way every submodule counts as wanted. The first writes no setting, which a sandbox would refuse.
  const updating = isOwnRepository(worktree.directory)
    ? ['-c', 'submodule.active=.', 'submodule', 'update']
    : ['submodule', 'update', '--init'];
  if (paths.length > 0) await worktree.run(...dropIfStalled, ...updating, '--recursive', '--', ...paths);
}

async function pullLargeFiles(worktree: Worktree): Promise<void> {
  const attributes = await worktree
    .run('grep', '-lE', '^[^#]*filter=lfs', '--', ':(glob)**/.gitattributes')
    .catch(ifGitFails(''));
  if (attributes === '') return;
  if (await whyNot(worktree.run('lfs', 'version')))
    throw new GitFailure("It uses Git LFS. Install git-lfs on the runner's machine.");
  // Without the filter, the agent would commit each large file whole.
  if (await whyNot(worktree.run('config', 'filter.lfs.process'))) await worktree.run('lfs', 'install', '--local');
  await worktree.run('lfs', 'pull');
}

/** A worktree's submodules are clones of their own, which go when it does. */
export async function hasUnpushedSubmodules(worktree: Worktree): Promise<boolean> {
  if (!existsSync(join(worktree.directory, '.gitmodules'))) return false;
  const unpushed = 'git rev-list --max-count=1 --all --not --remotes --tags';
  return (await worktree.run('submodule', '--quiet', 'foreach', '--recursive', unpushed)) !== '';
}
