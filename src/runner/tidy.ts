import { execFile } from 'node:child_process';
import { hash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { rm, rmdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { promisify } from 'node:util';
import { folders } from './driver.js';
import type { Clone } from './git/clones.js';
import { hasUnpushedSubmodules } from './git/contents.js';
import { privateRefs } from './git/fetch.js';
import { gitWith } from './git/git.js';
import { isOwnRepository, lockConfig } from './git/own-repository.js';
import { readRecord } from './git/record.js';
import { sandboxedGit } from './git/own-store.js';
import { Worktree } from './git/worktree.js';
import { type RepoSurroundings, roomOf } from './repo-workspace.js';
import { messageOf } from './runner-error.js';
import { Scope, unlessAborted } from './scope.js';
import { runStep } from './set-up.js';
import type { Site } from './site.js';
import { foldersIn } from './state-dir.js';
const tidyEveryMs = 6 * 3600 * 1000;
const oldAfterMs = 7 * 24 * 3600 * 1000;
const teardownMs = 600_000;

/** Runs `work` unless the topic has an agent, and keeps its next turn waiting meanwhile. */
export type WhileIdle = (topicId: string, work: () => Promise<void>) => Promise<void>;

/** Removes what topics have not used for a week, unless it holds work. Resolves when `signal` aborts. */
export async function keepTidy(
  surroundings: RepoSurroundings,
  whileIdle: WhileIdle,
  signal: AbortSignal,
): Promise<void> {
  const { state, clones, log, gitEnvironment } = surroundings;

  async function tidyEach(
    folder: string,
    remove: (directory: string, topicId: string) => Promise<void>,
  ): Promise<void> {
    for (const topicId of foldersIn(folder)) {
      const directory = join(folder, topicId);
      await whileIdle(topicId, async () => {
        if (!signal.aborted && Date.now() - (await stat(directory)).mtimeMs >= oldAfterMs)
          await remove(directory, topicId);
      }).catch((error: unknown) => log.warn({ directory, cause: messageOf(error) }, 'Left a worktree alone'));
    }
  }

  while (!signal.aborted) {
    for (const name of state.reposWithWorktrees()) {
      const clone = clones.find(name);
      if (!clone) continue;
      // Each fetch leaves a pack.
      if (existsSync(state.mirror(name)))
        await gitWith(gitEnvironment, signal)(state.mirror(name), [
          '-c',
          'gc.autoDetach=false',
          'gc',
          '--auto',
          '--prune=never',
        ]).catch(() => undefined);
      await tidyEach(join(state.worktrees, name), (directory, topicId) =>
        new Scope(signal)
          .abortAfter(
            teardownMs,
            new Error(`The teardown of ${name} did not end within ${teardownMs / 60_000} minutes.`),
          )
          .run((inTime) => removeWorktree(surroundings, { clone, directory, topicId }, inTime)),
      );
    }
    await tidyEach(state.topics, removeTopicFiles);
    await setTimeout(tidyEveryMs, undefined, { signal }).catch(() => undefined);
  }
}

/** The server has the files that came in, and those that a reply linked to. A session that goes with its home is rebuilt. */
async function removeTopicFiles(directory: string): Promise<void> {
  for (const folder of [folders.received, folders.output, folders.home, folders.temporary, folders.seed])
    await removeTree(join(directory, folder));
  // These stay unless they are empty.
  for (const folder of [folders.scratch, '']) await rmdir(join(directory, folder)).catch(() => undefined);
}

/** Some tools, such as Go's, leave folders that cannot be written. */
async function removeTree(path: string): Promise<void> {
  if (existsSync(path)) await promisify(execFile)('chmod', ['-R', 'u+rwX', path]).catch(() => undefined);
  await rm(path, { recursive: true, force: true });
}

interface Old {
  clone: Clone;
  directory: string;
  topicId: string;
}

async function removeWorktree(surroundings: RepoSurroundings, old: Old, signal: AbortSignal): Promise<void> {
  const { state, handle, gitEnvironment, sandbox, log } = surroundings;
  const { clone, directory, topicId } = old;
  const git = gitWith(gitEnvironment, signal);
  const file = state.record(clone.name, topicId);
  const isOwn = isOwnRepository(directory);
  const room = isOwn
    ? roomOf(state, topicId, { repo: clone.name, directory })
    : { folder: join(state.topics, topicId), directory };
  if (isOwn && sandbox) await lockConfig(directory);
  const worktree = new Worktree(
    isOwn && sandbox ? sandboxedGit(sandbox, room, [], signal) : git,
    directory,
    readRecord(file),
  );
  const own = privateRefs({ topicId, handle });
  const pushed = ['--remotes=origin', `--glob=${own}/*`, ...Object.values(worktree.record.pushed)];
  const holdsWork =
    (await worktree.hasChanges()) ||
    (await worktree.countBeyond('HEAD', pushed)) > 0 ||
    // A shared clone keeps its branches and stashes, and a repository of the topic's own takes them with it.
    (isOwn &&
      (await worktree.countBeyond('--branches', pushed)) + (await worktree.countBeyond('refs/stash', [])) > 0) ||
    (await hasUnpushedSubmodules(worktree));
  if (holdsWork) return log.info({ directory }, 'Kept an old worktree that has uncommitted or unpushed work');

  const inClone = new Worktree(git, isOwn ? state.mirror(clone.name) : directory, worktree.record);
  // Read first, since a teardown in a sandbox can change a shared clone's link.
  const shared = isOwn ? undefined : await worktree.run('rev-parse', '--absolute-git-dir');
  const refs = await inClone.run('for-each-ref', '--format=%(refname)', own);
  const site = { gitSettings: [], confinement: sandbox && { sandbox, rooms: [room] } };
  if (!worktree.record.skipsSetUp) await tearDown(surroundings, { ...old, site }, worktree.record.lastTurnId, signal);

  for (const ref of refs.split('\n').filter(Boolean)) await git(shared ?? inClone.directory, ['update-ref', '-d', ref]);
  await sandbox?.leave(room);
  await removeTree(directory);
  // All that a clone knows of a worktree is in this folder.
  if (shared) await removeTree(shared);
  log.info({ directory }, 'Removed an old worktree');
}

/** Its output goes to the log of the topic's last turn here. If it fails, the worktree stays, and the topic is told once. */
async function tearDown(
  { link, environment }: RepoSurroundings,
  { clone, directory, topicId, site }: Old & { site: Site },
  turnId: string | undefined,
  wanted: AbortSignal,
): Promise<void> {
  let text = '';
  const onOutput = (more: string): void => void (text = (text + more).slice(-16_000));
  try {
    await runStep({
      name: 'teardown',
      clone,
      directory,
      site,
      environment: { ...environment, DOORSILL_TOPIC_ID: topicId },
      onOutput,
      signal: wanted,
    });
  } catch (error) {
    const said = link.withoutToken(messageOf(error)).replaceAll('```', '` ` `');
    const message = `This topic's old worktree was kept.\n\n\`\`\`\n${said}\n\`\`\``;
    const requestId = `teardown:${hash('sha256', `${directory} ${turnId}`)}`;
    if (!wanted.aborted)
      await link.tryOnce((api, signal) => unlessAborted(api.postMessage(topicId, message, requestId), signal));
    throw error;
  } finally {
    const entry = {
      key: `teardown ${clone.name}`.slice(0, 200),
      kind: 'output',
      text: link.withoutToken(text),
    } as const;
    if (turnId && text) await link.tryOnce((api, signal) => api.appendToLog(turnId, [entry], signal));
  }
}
