import { randomUUID } from 'node:crypto';
import { existsSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { commit, git } from '../support/git.js';
import { runnerScene } from '../support/runner-scenes.js';
import { longLease } from '../support/turn-scenes.js';
import { sharedDeployment } from '../support/use-deployment.js';

const doorsill = await sharedDeployment(longLease);
const { github } = doorsill;

/** A remote whose default branch is `trunk`, and clones of it that know it by a GitHub address. */
async function repoScene() {
  const scene = await runnerScene(doorsill);
  const { fullName } = github.createRepository({ name: `shop-${randomUUID()}` });
  const origin = join(scene.directory, 'origin');
  git(scene.directory, 'init', '--initial-branch=trunk', origin);
  commit(origin, 'First');

  function clone(name: string): string {
    const path = join(scene.directory, name);
    const address = `git@github.invalid:${fullName}.git`;
    git(scene.directory, 'clone', origin, path);
    git(path, 'config', `url.${origin}.insteadOf`, address);
    git(path, 'remote', 'set-url', 'origin', address);
    return path;
  }

  const report = 'echo "$PWD"; git branch --show-current; git log -1 --format=%s; cat';
  return {
    ...scene,
    fullName,
    origin,
    clone,
    runIn: (path: string, ...flags: string[]) =>
      scene.run(['--exec', report, '--no-history', '--repo', path, '--state-dir', `${path}-state`, ...flags]),
    /** Where the agent found itself, and what it was told. */
    place: async (topicId: string, nth = 1) => {
      const [worktree = '', branch = '', head, ...prompt] = (await scene.reply(topicId, nth)).split('\n');
      return { worktree, branch, head, prompt: prompt.join('\n') };
    },
  };
}

test("a topic gets its own branch from the remote's default, and hears of a pull request that anyone opens from it", async () => {
  const { runIn, clone, origin, start, place, fullName, agent } = await repoScene();
  const path = clone('clone');
  commit(origin, 'Pushed since the clone');
  runIn(path);
  const [topic, other] = [await start('Go.', '--Fix the Café $(rm -rf) bug!'), await start('Go.')];

  const { worktree, branch, head, prompt } = await place(topic);
  expect([branch, head]).toEqual([`doorsill/fix-the-cafe-rm-rf-bug-${topic.slice(0, 8)}`, 'Pushed since the clone']);
  expect(prompt).toMatch(new RegExp(`${fullName}.*${branch}.*base is trunk.*git push.*create_pull_request`));
  expect((await place(other)).worktree).not.toBe(worktree);
  expect(git(path, 'log', '-1', '--format=%s')).toBe('First');

  for (const webhook of github.openPullRequest(fullName, { branch }).webhooks) await github.deliver(webhook);
  await expect.poll(() => agent.listSubscriptions()).toMatchObject([{ repo: fullName, topicId: topic }]);
});

test('runners pass a topic between them by its pushed branch, and a deleted worktree is made again', async () => {
  const { runIn, clone, start, place, person } = await repoScene();
  const [here, there] = [clone('here'), clone('there')];
  let turns = 1;
  const topic = await start('Go.');
  async function turnIn(path: string) {
    if (turns > 1) await person.postMessage(topic, 'Again.');
    const runner = runIn(path);
    const found = await place(topic, turns++).finally(() => runner.stop());
    // Spares the test the seconds for which a runner that has left may come back.
    await doorsill.db.query(`DELETE FROM runners WHERE alive_until <= now() + interval '10 seconds'`);
    return found;
  }
  function push({ worktree, branch }: { worktree: string; branch: string }, message: string): void {
    commit(worktree, message);
    git(worktree, 'push', 'origin', branch);
  }

  const first = await turnIn(here);
  push(first, 'Made here');
  const second = await turnIn(there);
  expect(second).toMatchObject({ branch: first.branch, head: 'Made here' });

  push(second, 'Made there');
  rmSync(first.worktree, { recursive: true });
  expect(await turnIn(here)).toMatchObject({ worktree: first.worktree, head: 'Made there' });
});

test("a command's next turn has what a reviewer pushed just before it", async () => {
  const { runIn, clone, start, place, person } = await repoScene();
  const [here, reviewers] = [clone('here'), clone('reviewers')];
  runIn(here);
  const topic = await start('Go.');
  const { branch } = await place(topic);
  commit(reviewers, 'A suggestion');
  git(reviewers, 'push', 'origin', `HEAD:${branch}`);
  await person.postMessage(topic, 'Again.');
  expect(await place(topic, 2)).toMatchObject({ head: 'A suggestion' });
});

test('an old worktree is removed only if it is clean and fully pushed', async () => {
  const { runIn, clone, start, place } = await repoScene();
  const path = clone('clone');
  const first = runIn(path);
  const made = async () => place(await start('Go.'));
  const [pushed, unpushed, untracked, recent] = await Promise.all([made(), made(), made(), made()]);
  await first.stop();

  for (const { worktree, branch } of [pushed, unpushed]) commit(worktree, branch);
  git(pushed.worktree, 'push', 'origin', pushed.branch);
  writeFileSync(join(untracked.worktree, 'notes'), 'Not committed.');
  for (const { worktree } of [pushed, unpushed, untracked]) utimesSync(worktree, 0, 0);

  const second = runIn(path);
  await expect.poll(() => second.log.filter(({ msg }) => msg.includes('old worktree'))).toHaveLength(3);
  await second.stop();
  const kept = [pushed, unpushed, untracked, recent].map(({ worktree }) => existsSync(worktree));
  expect(kept).toEqual([false, true, true, true]);
});

test('an origin with no GitHub name needs the flag, and a branch that the server refuses is only a warning', async () => {
  const { runIn, clone, origin, start, place } = await repoScene();
  const path = clone('clone');
  git(path, 'remote', 'set-url', 'origin', origin);
  const nameless = runIn(path);
  expect(await nameless.exited).toBe(1);
  expect(nameless.stderr).toContain('Pass --github-repo');

  const runner = runIn(path, '--github-repo', 'acme/unknown');
  expect((await place(await start('Go.'))).prompt).toContain('acme/unknown');
  await expect.poll(() => runner.output).toContain('Doorsill refused the branch');
});
