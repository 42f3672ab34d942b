import { existsSync } from 'node:fs';
import { readdir, stat, utimes } from 'node:fs/promises';
import { join } from 'node:path';
import pLimit from 'p-limit';
import type { Topic } from '../client/index.js';
import type { Git } from './git.js';
import type { RunnerLog } from './options.js';
import type { Repository } from './repository.js';
import { messageOf } from './runner-error.js';
import { chooseBranch, type KnownBranch } from './topic-branch.js';

const oldAfterMs = 7 * 24 * 3600 * 1000;

/** One agent's worktrees of one clone, in a directory named for each topic. */
export class Worktrees {
  /** Git's locks fail rather than wait. */
  readonly #oneAtATime = pLimit(1);

  constructor(
    private readonly git: Git,
    private readonly repository: Repository,
    private readonly place: { root: string; handle: string },
    private readonly log: RunnerLog,
  ) {}

  /** Makes the topic's worktree, or brings it up to date if that disturbs nothing in it. */
  prepare(topic: Topic, signal: AbortSignal): Promise<{ directory: string; branch: string }> {
    const { path, base } = this.repository;
    const directory = join(this.place.root, topic.id);
    return this.#oneAtATime(async () => {
      await this.#fetch(signal);
      const place = { worktree: directory, handle: this.place.handle, base };
      const { name, from } = chooseBranch(topic, await this.#listBranches(), place);
      if (!existsSync(join(directory, '.git'))) {
        const checkout = from ? ['--no-track', '-b', name, directory, from] : [directory, name];
        // Forced, in case the directory was deleted by hand. With no signal, so that none is left half made.
        await this.git(path, ['worktree', 'add', '--force', ...checkout]);
      }
      if (!from) await this.#catchUp(directory, name);
      await utimes(directory, new Date(), new Date());
      return { directory, branch: name };
    });
  }

  /** Removes those that no agent has been started in for a week, if all their work is on the remote. */
  async removeOld(isInUse: (topicId: string) => boolean): Promise<void> {
    for (const topicId of await readdir(this.place.root).catch(() => [])) {
      const directory = join(this.place.root, topicId);
      await this.#oneAtATime(async () => {
        if (isInUse(topicId) || Date.now() - (await stat(directory)).mtimeMs < oldAfterMs) return;
        if (await this.#holdsWork(directory)) {
          return this.log.info({ directory }, 'Kept an old worktree that has uncommitted or unpushed work');
        }
        await this.git(this.repository.path, ['worktree', 'remove', directory]);
        this.log.info({ directory }, 'Removed an old worktree');
      }).catch((error: unknown) => this.log.warn({ directory, cause: messageOf(error) }, 'Left a worktree alone'));
    }
  }

  async #holdsWork(directory: string): Promise<boolean> {
    const changes = await this.git(directory, ['status', '--porcelain', '--untracked-files=normal']);
    const unpushed = await this.git(directory, ['rev-list', '--max-count=1', 'HEAD', '--not', '--remotes=origin']);
    return changes !== '' || unpushed !== '';
  }

  async #fetch(signal: AbortSignal): Promise<void> {
    const { path, base } = this.repository;
    const refspecs = [base, 'doorsill/*'].map((name) => `+refs/heads/${name}:refs/remotes/origin/${name}`);
    // Not pruned: a branch that was deleted after its merge still counts as pushed.
    await this.git(path, ['fetch', '--quiet', '--no-prune', 'origin', ...refspecs], signal).catch((error: unknown) => {
      signal.throwIfAborted();
      this.log.warn({ cause: messageOf(error) }, 'Could not fetch; working from what the clone already has');
    });
  }

  async #listBranches(): Promise<KnownBranch[]> {
    const refs = ['refs/heads/doorsill', 'refs/remotes/origin/doorsill'];
    const lines = await this.git(this.repository.path, [
      'for-each-ref',
      '--format=%(refname) %(worktreepath)',
      ...refs,
    ]);
    return [...lines.matchAll(/^refs\/(heads|remotes\/origin)\/(\S+) ?(.*)$/gm)].map(
      ([, where, name = '', worktree = '']) => ({ name, remote: where !== 'heads', worktree }),
    );
  }

  /** Git refuses if nothing was pushed, or if local work is in the way. That is then for the agent to sort out. */
  async #catchUp(directory: string, branch: string): Promise<void> {
    if ((await this.git(directory, ['branch', '--show-current'])) !== branch) return;
    const merge = ['merge', '--ff-only', '--no-autostash', `refs/remotes/origin/${branch}`];
    await this.git(directory, merge).catch(() => undefined);
  }
}
