import type { Room } from '../sandbox/policy.js';
import { Sandbox } from '../sandbox/sandbox.js';
import { shellWord } from '../text.js';
import { type Git, gitFailure } from './git.js';
import { adoptWorktree, isOwnRepository, lockConfig, makeRepository, unlockConfig } from './own-repository.js';
import { type Route, withGitSettings } from './settings.js';
import { beginMaking, hasCheckout, type Store, type StoreRequest } from './store.js';
import { Worktree } from './worktree.js';

export interface OwnStoreRequest extends StoreRequest {
  /** Undefined with no sandbox. `settings` are for git inside it. */
  confined?: { sandbox: Sandbox; room: Room; settings: string[] };
  mirror: string;
  /** The topic's branches, as git's patterns. */
  branches: string[];
  /** No process of the agent's is running. */
  isCold: boolean;
  onOutput(this: void, text: string): void;
}

/** A sandbox is ended by killing, which leaves git no time to remove its locks. */
const removeLocks = `find .git -name objects -prune -o -name '*.lock' ! -path .git/config.lock -exec rm -f {} +`;

/**
 * A repository of the topic's own, for a sandbox, or for a person's branch, which a shared clone may have checked out.
 * A sandboxed agent can write in it, so the runner's git then runs there only inside the sandbox.
 */
export async function openOwnStore(request: OwnStoreRequest): Promise<Store> {
  const { clones, route, directory, record, save, git, loud, signal, confined, mirror } = request;
  const isNew = !hasCheckout(request);
  await clones.ensure(mirror, route.origin, loud, signal);
  await pointMirror(git, mirror, route);

  if (isNew) {
    await confined?.sandbox.leave(confined.room);
    await beginMaking(request);
    await makeRepository(git, mirror, directory, route.origin);
  } else if (!isOwnRepository(directory)) await adoptWorktree(git, mirror, directory, route.origin, request.branches);
  await (confined ? lockConfig(directory) : unlockConfig(directory));
  if (request.isCold && !isNew) await confined?.sandbox.run(confined.room, removeLocks, signal);

  const inside = (onOutput?: (text: string) => void): Git | undefined =>
    confined && sandboxedGit(confined.sandbox, confined.room, confined.settings, signal, onOutput);
  const worktree = new Worktree(inside() ?? git, directory, record, save);
  return {
    worktree,
    loud: new Worktree(inside(request.onOutput) ?? loud, directory, record),
    refs: worktree,
    fetchPath: mirror,
    isNew,
    async checkOut(branch, start) {
      await worktree.run('checkout', '--quiet', '--force', '--no-track', '-B', branch, start ?? branch);
    },
  };
}

const pointed = new WeakSet<Route>();

/** Once a run, since the route may differ from the last run's. Worktrees rely on its objects, so it never drops one. */
async function pointMirror(git: Git, mirror: string, route: Route): Promise<void> {
  if (pointed.has(route)) return;
  pointed.add(route);
  try {
    await git(mirror, ['config', 'remote.origin.url', route.origin]);
    await git(mirror, ['config', 'gc.pruneExpire', 'never']);
  } catch (error) {
    pointed.delete(route);
    throw error;
  }
}

export function sandboxedGit(
  sandbox: Sandbox,
  room: Room,
  settings: string[],
  signal: AbortSignal,
  onStderr?: (text: string) => void,
): Git {
  const parameters = shellWord(withGitSettings({}, settings).GIT_CONFIG_PARAMETERS?.concat(' ') ?? '');
  // Large files are pulled afterwards, so that a checkout cannot fail for the lack of one.
  const variables = `GIT_CONFIG_PARAMETERS=${parameters}$GIT_CONFIG_PARAMETERS GIT_TERMINAL_PROMPT=0 GIT_OPTIONAL_LOCKS=0 GIT_LFS_SKIP_SMUDGE=1`;
  return async (directory, words) => {
    const { status, stdout, stderr } = await sandbox.run(
      room,
      `${variables} git ${['-C', directory, ...words].map(shellWord).join(' ')}`,
      signal,
    );
    onStderr?.(stderr);
    if (status !== 0) throw gitFailure(words, stderr.slice(-2000));
    return stdout.trimEnd();
  };
}
