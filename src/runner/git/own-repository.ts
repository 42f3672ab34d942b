// A sandboxed topic's own repository. It shares no ref, hook or setting with any other, and borrows a mirror's objects.
import { appendFileSync, existsSync, lstatSync, readFileSync, renameSync } from 'node:fs';
import { cp, mkdir, rm, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { type Git, whyNot } from './git.js';

/** While it is there, git changes no setting. That would replace the file, and so lift a running sandbox's guard on it. */
const configLock = '.git/config.lock';

/** What in a worktree can make git run a program, or look elsewhere for what can. A sandbox keeps these read-only. */
export const guardedPaths = ['.git/config', configLock, '.git/hooks', '.git/commondir', '.git/objects/info/alternates'];

export function isOwnRepository(directory: string): boolean {
  return lstatSync(join(directory, '.git'), { throwIfNoEntry: false })?.isDirectory() === true;
}

export const objectsOf = (mirror: string): string => join(mirror, '.git', 'objects');

/** Makes it, with no files yet. Run this only where no agent has been. */
export async function makeRepository(git: Git, mirror: string, directory: string, origin: string): Promise<void> {
  await mkdir(dirname(directory), { recursive: true });
  await git(mirror, [
    'clone',
    '--quiet',
    '--shared',
    '--no-checkout',
    '--origin=origin',
    '--template=',
    '--',
    '.',
    directory,
  ]);
  const settings = {
    'remote.origin.url': withoutPassword(origin),
    // With these, everyday commands need not write to this file.
    'submodule.active': '.',
    'branch.autoSetupMerge': 'false',
    'push.default': 'current',
  };
  for (const setting of Object.entries(settings)) await git(directory, ['config', ...setting]);
  await mkdir(join(directory, '.git', 'hooks'), { recursive: true });
  // It fails if there is no Git LFS. The user's own folder of hooks is not this repository's.
  await whyNot(git(directory, ['-c', 'core.hooksPath=.git/hooks', 'lfs', 'install', '--local']));
}

/** Each guarded path must exist, or the sandbox would put an empty file in its place. Safe to repeat. */
export async function lockConfig(directory: string): Promise<void> {
  if (existsSync(join(directory, configLock))) return;
  await writeFile(join(directory, '.git', 'commondir'), '.\n');
  await writeFile(join(directory, configLock), '');
}

/** For a worktree that is used with no sandbox from now on. */
export async function unlockConfig(directory: string): Promise<void> {
  if (existsSync(join(directory, configLock)) && existsSync(join(directory, '.git', 'commondir')))
    await rm(join(directory, configLock));
}

/** What `git push -u` would do. The file is written in place. */
export function setUpstream(directory: string, branch: string): void {
  const [file, heading] = [join(directory, '.git', 'config'), `[branch "${branch}"]`];
  if (!readFileSync(file, 'utf8').includes(heading))
    appendFileSync(file, `${heading}\n\tremote = origin\n\tmerge = refs/heads/${branch}\n`);
}

/**
 * Turns a worktree of a shared clone into a repository of its own, with its files, index, commits and any unfinished
 * rebase. The shared clone keeps its branches.
 */
export async function adoptWorktree(
  git: Git,
  mirror: string,
  directory: string,
  origin: string,
  branches: string[],
): Promise<void> {
  const old = await git(directory, ['rev-parse', '--absolute-git-dir']);
  const oldObjects = join(dirname(dirname(old)), 'objects');
  const unfinished = `${directory} (unfinished)`;
  const [fresh, alternates] = [join(unfinished, '.git'), join(unfinished, '.git/objects/info/alternates')];
  await rm(unfinished, { recursive: true, force: true });
  await makeRepository(git, mirror, unfinished, origin);

  const links = ['commondir', 'gitdir', 'locked', 'config.worktree'].map((name) => join(old, name));
  await cp(old, fresh, { recursive: true, filter: (path) => !links.includes(path) });
  await writeFile(alternates, `${objectsOf(mirror)}\n${oldObjects}\n`);
  const names = [...branches, await git(directory, ['branch', '--show-current'])].filter(Boolean);
  const patterns = names.flatMap((name) => [`refs/heads/${name}`, `refs/remotes/origin/${name}`]);
  for (const line of (await git(directory, ['for-each-ref', '--format=%(refname) %(objectname)', ...patterns])).split(
    '\n',
  ))
    if (line) await git(unfinished, ['update-ref', ...line.split(' ')]);
  await git(unfinished, ['repack', '-a', '-d', '-q']);
  await writeFile(alternates, `${objectsOf(mirror)}\n`);
  await copyUnpushedLargeFiles(git, directory, dirname(oldObjects), fresh);

  renameSync(join(directory, '.git'), join(unfinished, basename(old)));
  renameSync(fresh, join(directory, '.git'));
  await Promise.all([old, unfinished].map((path) => rm(path, { recursive: true })));
  // Its submodules still point at where their repositories were.
  await whyNot(git(directory, ['submodule', '--quiet', 'absorbgitdirs']));
}

/** Git LFS keeps them beside git's objects. Those that were pushed can be had again. */
async function copyUnpushedLargeFiles(git: Git, worktree: string, from: string, to: string): Promise<void> {
  if (!existsSync(join(from, 'lfs'))) return;
  const patch = ['--patch', '--no-ext-diff', '--no-textconv', '-G^oid sha256:'];
  const changes = [
    await git(worktree, ['log', ...patch, 'HEAD', '--not', '--remotes=origin']),
    await git(worktree, ['diff', '--cached', ...patch]),
  ];
  for (const [, oid = ''] of changes.join('\n').matchAll(/^\+oid sha256:([0-9a-f]{64})$/gm)) {
    const file = join('lfs', 'objects', oid.slice(0, 2), oid.slice(2, 4), oid);
    if (existsSync(join(from, file))) await cp(join(from, file), join(to, file));
  }
}

function withoutPassword(url: string): string {
  return url.replace(/^(https?:\/\/)[^/]*@/, '$1');
}
