// A topic's repository has read-only hooks and settings. A repository inside it has not, and git runs those too.
import { existsSync, lstatSync, readdirSync, readFileSync, realpathSync } from 'node:fs';
import { basename, dirname, join, relative, resolve } from 'node:path';
import type { Git } from '../git/git.js';
import { cut, shellWord } from '../text.js';
import { isWithin, type Room } from './policy.js';
import type { Printed } from './shell.js';

/** Settings that run no program and include no file. A `!` command in `submodule.NAME.update` is why that is not here. */
const harmless = [
  /^core\.(repositoryformatversion|filemode|bare|logallrefupdates|ignorecase|precomposeunicode|symlinks|autocrlf|eol)$/,
  /^remote\..+\.(url|fetch|tagopt|mirror|promisor|partialclonefilter)$/,
  /^branch\..+\.(remote|merge|rebase)$/,
  /^submodule\.(.+\.)?(url|active)$/,
  /^(user\.(name|email)|extensions\.objectformat|lfs\.(.+\.)?(repositoryformatversion|access|locksverify))$/,
];

/** Git would write through a link in the topic's own `.git`. */
const removeLinks = `find .git -type d ! -perm -700 -exec chmod u+rwx {} \\; -o -type l -exec rm -f {} +`;

/** Lists whatever could be, or lead to, a git directory. A folder that cannot be read could hide one. */
const search = `find . -type d ! -perm -700 -exec chmod u+rwx {} \\; -o \\( -iname HEAD -o -iname .git ! -type d \\) -print0 \\
  -o -name git-rebase-todo -type f -exec sed -i.old -E 's/^[[:space:]]*(x|exec)[[:space:]]/# &/' {} +`;

interface Searched {
  git: Git;
  directory: string;
  /** The topic's own git directory, if it has one. */
  own: string | undefined;
}

/**
 * Sets aside each hook and setting in a room that could run a program, and keeps the repository that had it. It is
 * judged from outside, as a person's git would see it, and changed from inside, where no link leads out.
 */
export async function disarm(room: Room, run: (script: string) => Promise<Printed>, git: Git): Promise<string[]> {
  const directory = realpathSync(room.directory);
  const own = room.borrows ? join(directory, '.git') : undefined;
  const { stdout } = await run(`${own ? removeLinks : ''}\n${search}`);
  const notes: string[] = [];
  for (const found of stdout.split('\0').filter(Boolean)) {
    const path = join(directory, found);
    const isLink = basename(path).toLowerCase() === '.git';
    const steps = await (isLink ? mendLink : mendGitDirectory)(path, { git, directory, own }).catch(() => [
      aside(path),
    ]);
    if (steps.length === 0) continue;
    const { status } = await run(steps.join(' && '));
    const name = cut(relative(directory, isLink ? path : dirname(path)).replace(/[`\p{Cc}]/gu, '?') || '.', 200);
    const outcome = status === 0 ? 'They were set aside, as `*.disarmed-*`' : 'Do not run git there';
    notes.push(`\`${name}\` had git hooks or settings that could run a program outside the sandbox. ${outcome}.`);
  }
  return notes.slice(0, 10);
}

const aside = (path: string): string => `mv ${shellWord(path)} ${shellWord(`${path}.disarmed-${Date.now()}`)}`;

/** A `.git` file may lead only to a git directory in the room, which the search finds too. */
async function mendLink(path: string, { git, directory }: Searched): Promise<string[]> {
  const target = lstatSync(path).isFile() && (await git('/', ['rev-parse', '--resolve-git-dir', path]));
  return target && isWithin(directory, realpathSync(target)) ? [] : [aside(path)];
}

/** The commands that leave the git directory of this `HEAD` harmless. Without `HEAD`, it is none. */
async function mendGitDirectory(head: string, searched: Searched): Promise<string[]> {
  const pointer = join(dirname(head), 'commondir');
  const common = existsSync(pointer)
    ? plainFile(pointer)
        .toString()
        .replace(/[\r\n]+$/, '')
    : '.';
  // Joined as the kernel would, which follows a link before it goes up from there.
  const home = realpathSync.native(common.startsWith('/') ? common : `${dirname(head)}/${common}`);
  if (home === searched.own || !['objects', 'refs'].every((name) => existsSync(join(home, name)))) return [];
  if (!isWithin(searched.directory, home)) return [aside(head)];
  return [...mendHooks(join(home, 'hooks'), searched), ...(await mendSettings(join(home, 'config'), searched))];
}

function mendHooks(hooks: string, { own }: Searched): string[] {
  const folder = lstatSync(hooks, { throwIfNoEntry: false });
  // Git LFS gives a submodule the same hooks as the topic's repository has.
  const isAsOurs = (hook: string): boolean => {
    const ours = join(own ?? '/dev/null', 'hooks', hook);
    return existsSync(ours) && plainFile(join(hooks, hook)).equals(readFileSync(ours));
  };
  const isHarmless = (hook: string): boolean => hook.endsWith('.sample') || isAsOurs(hook);
  return !folder || (folder.isDirectory() && readdirSync(hooks).every(isHarmless)) ? [] : [aside(hooks)];
}

async function mendSettings(file: string, { git, directory }: Searched): Promise<string[]> {
  const kind = lstatSync(file, { throwIfNoEntry: false });
  if (!kind?.isFile()) return kind ? [aside(file)] : [];
  const listed = await git('/', ['config', '--file', file, '--no-includes', '--list', '--null']);
  const settings = Array.from(listed.matchAll(/([^\n\0]+)\n?([^\0]*)\0/g), ([, key = '', value = '']) => ({
    key,
    value,
  }));
  const kept = settings.filter(({ key, value }) =>
    key === 'core.worktree'
      ? isWithin(directory, realIfThere(resolve(dirname(file), value)))
      : harmless.some((form) => form.test(key)),
  );
  if (kept.length === settings.length) return [];
  const add = ({ key, value }: (typeof kept)[number]): string =>
    `git -C / config --file ${shellWord(file)} --add ${shellWord(key)} ${shellWord(value)}`;
  return [aside(file), ...kept.map(add)];
}

const realIfThere = (path: string): string => (existsSync(path) ? realpathSync(path) : path);

/** Anything else could block a read for ever, or fill memory. */
function plainFile(path: string): Buffer {
  const file = lstatSync(path);
  if (!file.isFile() || file.size > 65_536) throw new Error(`${path} is not a small, plain file.`);
  return readFileSync(path);
}
