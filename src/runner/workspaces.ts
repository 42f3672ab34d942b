import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { ApiError, type Topic } from '../client/index.js';
import type { Workspace } from './driver.js';
import { gitWith } from './git.js';
import type { RunnerOptions } from './options.js';
import { openRepository } from './repository.js';
import type { ServerLink } from './server-link.js';
import { Worktrees } from './worktrees.js';

const tidyEveryMs = 6 * 3600 * 1000;

export interface Workspaces {
  prepare(topic: Topic, signal: AbortSignal): Promise<Workspace>;
  /** Resolves when `signal` aborts. */
  keepTidy(isInUse: (topicId: string) => boolean, signal: AbortSignal): Promise<void>;
}

/** With a repository, each topic gets a worktree and a registered branch. Without, all share one directory. */
export async function openWorkspaces(
  { repo, directory, environment, log }: RunnerOptions,
  { link, handle, stateDir }: { link: ServerLink; handle: string; stateDir: string },
  starting: AbortSignal,
): Promise<Workspaces> {
  if (!repo) return { prepare: async () => ({ directory }), keepTidy: async () => undefined };

  const git = gitWith(environment);
  const repository = await openRepository(git, repo, starting);
  const { name, base } = repository;
  const worktrees = new Worktrees(git, repository, { root: join(stateDir, 'worktrees', name), handle }, log);

  return {
    async prepare(topic, preparing) {
      const { directory, branch } = await worktrees.prepare(topic, preparing);
      try {
        await link.persist(preparing, (api, signal) => api.registerBranch(topic.id, name, branch, signal), 60);
      } catch (error) {
        if (!(error instanceof ApiError)) throw error;
        log.warn(
          { repo: name, branch, cause: error.message },
          'Doorsill refused the branch, so a pull request from it will not be linked by itself',
        );
      }
      return { directory, git: { repo: name, branch, base } };
    },

    async keepTidy(isInUse, signal) {
      while (!signal.aborted) {
        await worktrees.removeOld(isInUse);
        await setTimeout(tidyEveryMs, undefined, { signal }).catch(() => undefined);
      }
    },
  };
}
