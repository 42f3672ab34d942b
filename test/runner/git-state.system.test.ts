import { spawnSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { commit, git } from '../support/git.js';
import { eventually, isRunning } from '../support/runner-scenes.js';
import { worktreeScene } from '../support/worktree-scene.js';

const amend = (person: string) => () => git(person, 'commit', '--amend', '-m', 'Corrected');

describe('after a person forces a push', () => {
  test.each([
    ['amended', amend, 'Corrected'],
    ['dropped its commit', (person) => () => git(person, 'reset', '--hard', 'HEAD~'), 'First'],
  ])('a clean worktree follows a branch that they %s', async (_what, change, head) => {
    const { pushed, rewrite, person, look } = worktreeScene();
    const { branch, directory } = await pushed();
    rewrite(branch, change(person));
    expect(await look()).toMatchObject({ head, note: expect.stringMatching(/rewritten.*has followed/) });
    expect(git(directory, 'rev-parse', `origin/${branch}`)).toBe(git(directory, 'rev-parse', 'HEAD'));
    expect((await look()).note).toBe('');
  });

  test.each([
    ['a commit', (directory) => commit(directory, 'Mine', { 'b.txt': 'Mine' })],
    ['an edit', (directory) => writeFileSync(join(directory, 'a.txt'), 'Mine')],
    ['a new file', (directory) => writeFileSync(join(directory, 'b.txt'), 'Mine')],
  ])('one with %s of its own is told, and cannot erase the correction', async (_what, work) => {
    const { pushed, rewrite, person, look, origin, environment } = worktreeScene();
    const { branch, directory } = await pushed();
    work(directory);
    const before = git(directory, 'status', '--porcelain=v2', '--branch');
    rewrite(branch, amend(person));
    expect((await look()).note).toMatch(/rewritten.*work of its own/);
    expect(git(directory, 'status', '--porcelain=v2', '--branch')).toBe(before);

    const force = () => spawnSync('git', ['push', '--force-with-lease'], { cwd: directory, env: environment }).status;
    expect(force()).toBe(1);
    // Any fetch in the shared clone renews the lease.
    git(directory, 'fetch');
    expect(force()).toBe(1);
    expect(git(origin, 'log', '-1', '--format=%s', branch)).toBe('Corrected');
    expect((await look()).note).toMatch(/rewritten/);
  });

  test('nothing is moved under an agent that has work in the background', async () => {
    const { pushed, rewrite, person, look } = worktreeScene();
    rewrite((await pushed()).branch, amend(person));
    expect(await look({ agent: 'busy' })).toMatchObject({
      head: 'By the agent',
      note: expect.stringMatching(/left as it is/),
    });
  });
});

test("the agent's own amending is no news, and a new process hears what was left unfinished", async () => {
  const { pushed, look } = worktreeScene();
  const { directory } = await pushed();
  amend(directory)();
  writeFileSync(join(directory, 'a.txt'), 'Half done');
  expect(await look()).toMatchObject({ head: 'Corrected', note: '' });
  expect((await look({ agent: 'cold' })).note).toMatch(/uncommitted changes and 1 commit that the remote lacks/);
});

describe('after a squash merge', () => {
  test.each([
    ['deleted', {}, /merged in pull request #7/],
    ['kept', { isDeleted: false }, /merged in pull request #7/],
    ['deleted, and Doorsill has not heard', { isKnown: false }, /was deleted/],
  ])("with the branch %s, work goes on in a new one from today's base", async (_what, how, note) => {
    const { pushed, squashMerge, moveBase, look, topic, clone } = worktreeScene();
    const { branch, tip } = await pushed();
    squashMerge(branch, how);
    moveBase('Later');
    const next = { branch: `doorsill/eng-1.2-${topic.id.slice(0, 8)}`, head: 'Later' };
    expect(await look()).toMatchObject({ ...next, note: expect.stringMatching(note) });
    expect(await look()).toMatchObject({ ...next, note: '' });
    expect(git(clone, 'rev-parse', branch)).toBe(tip);
  });

  test('unpushed work stays where it is, and the agent is told each time where it belongs', async () => {
    const { pushed, squashMerge, look } = worktreeScene();
    const { branch, directory } = await pushed();
    commit(directory, 'Not pushed');
    squashMerge(branch);
    const told = { head: 'Not pushed', note: expect.stringMatching(/left as it is.*belongs on doorsill\/eng-1\.2-/) };
    expect([await look(), await look()]).toMatchObject([told, told]);
  });

  test('a runner with another clone begins the next branch too', async () => {
    const { pushed, squashMerge, look, runner, folder, origin } = worktreeScene();
    squashMerge((await pushed()).branch);
    git(folder, 'clone', origin, 'other');
    expect(await look({ on: runner('there', join(folder, 'other')) })).toMatchObject({
      branch: expect.stringContaining('.2-'),
      head: 'Squashed',
    });
  });
});

describe('the base', () => {
  test('is current despite a stale lock, of which people are warned', async () => {
    const { moveBase, look, clone } = worktreeScene();
    writeFileSync(join(clone, '.git/refs/remotes/origin/main.lock'), '');
    moveBase('Later');
    expect(await look()).toMatchObject({
      head: 'Later',
      warning: expect.stringMatching(/origin\/main is out of date.*main\.lock/),
    });
  });

  test('may be old if the remote is away, which people are told, and no branch is taken for deleted', async () => {
    const { pushed, look, origin } = worktreeScene();
    const { branch } = await pushed();
    renameSync(origin, `${origin}-away`);
    const warning = expect.stringMatching(/could not fetch acme\/shop.*old main/);
    expect(await look()).toMatchObject({ branch, warning });
    expect(await look({ of: { id: randomUUID(), name: 'New' } })).toMatchObject({ head: 'First', warning });
  });

  test('carries an unused branch with it, and is mentioned once to any other', async () => {
    const { moveBase, look } = worktreeScene();
    await look();
    moveBase('Second');
    const { head, directory } = await look();
    expect([head, git(directory, 'log', '-1', '--format=%s', 'origin/main')]).toEqual(['Second', 'Second']);
    commit(directory, 'Mine');
    moveBase('Third');
    expect([await look(), await look()]).toMatchObject([
      { head: 'Mine', note: 'main has 1 commit that your branch lacks.' },
      { note: '' },
    ]);
  });

  test('is the default branch of today', async () => {
    const { look, origin, person } = worktreeScene();
    await look();
    commit(person, 'On trunk');
    git(person, 'push', 'origin', 'main:trunk');
    git(origin, 'symbolic-ref', 'HEAD', 'refs/heads/trunk');
    expect(await look({ of: { id: randomUUID(), name: 'New' } })).toMatchObject({ base: 'trunk', head: 'On trunk' });
  });
});

test.each([
  ['a branch of its own', ['switch', '--create', 'mine'], /is not on doorsill/],
  ['a rebase', ['-c', 'sequence.editor=echo break >', 'rebase', '--interactive', 'HEAD~'], /rebase is under way/],
])('a worktree in %s is left there, and told so', async (_what, words, note) => {
  const { pushed, look, rewrite, person } = worktreeScene();
  const { branch, directory } = await pushed();
  git(directory, ...words);
  const before = git(directory, 'status');
  rewrite(branch, amend(person));
  expect((await look()).note).toMatch(note);
  expect(git(directory, 'status')).toBe(before);
});

test("two runners with one clone pass the topic's branch between them, with its unpushed commits", async () => {
  const { pushed, look, runner } = worktreeScene();
  const here = await pushed();
  commit(here.directory, 'Unpushed here');
  const there = await look({ on: runner('there') });
  expect(there).toMatchObject({ branch: here.branch, head: 'Unpushed here' });
  commit(there.directory, 'Made there', { 'b.txt': 'There' });
  expect(await look()).toMatchObject({ branch: here.branch, head: 'Made there' });
  expect([here, there].map(({ directory }) => git(directory, 'status', '--porcelain'))).toEqual(['', '']);
});

test('a checkout hook that hangs holds up no other topic, and a stop ends it', async () => {
  const { look, clone, folder, topic } = worktreeScene();
  const mark = join(folder, 'hook');
  const hook = `#!/bin/sh\ncase $PWD in *${topic.id}) [ -e ${mark} ] || { trap '' TERM; echo $$ > ${mark}; exec sleep 300; } esac\n`;
  writeFileSync(join(clone, '.git/hooks/post-checkout'), hook, { mode: 0o755 });
  const stop = new AbortController();
  const hanging = look({ signal: stop.signal });
  const pid = await eventually(() => (existsSync(mark) && Number(readFileSync(mark, 'utf8'))) || undefined);

  expect((await look({ of: { id: randomUUID(), name: 'Other' } })).head).toBe('First');
  stop.abort(new Error('Stopped.'));
  await expect(hanging).rejects.toThrow('Stopped.');
  await expect.poll(() => isRunning(pid)).toBe(false);
  expect(git((await look()).directory, 'status', '--porcelain')).toBe('');
});

test('an unfinished merge is not moved from under the agent', async () => {
  const { pushed, moveBase, look, rewrite, person } = worktreeScene();
  const { branch, directory } = await pushed();
  moveBase('Later', { 'b.txt': 'Base' });
  await look();
  git(directory, 'merge', '--no-commit', 'origin/main');
  rewrite(branch, () => commit(person, 'A suggestion'));
  expect((await look()).note).toMatch(/pushed 1 commit.*left as it is/);
  expect(git(directory, 'status')).toContain('you are still merging');
});

test("the agent's own undoing stands, and a person's push from the same clone is not taken for the agent's", async () => {
  const { pushed, look, clone } = worktreeScene();
  const { branch, directory, tip } = await pushed();
  git(directory, 'reset', '--hard', 'HEAD~');
  expect(await look()).toMatchObject({ head: 'First', note: '' });
  git(directory, 'reset', '--hard', tip);
  commit(clone, 'Corrected');
  git(clone, 'push', '--force', 'origin', `HEAD:${branch}`);
  expect((await look()).head).toBe('Corrected');
});

test('a merge is seen although a person added to the branch and the clone was pruned', async () => {
  const { pushed, rewrite, person, squashMerge, clone, look } = worktreeScene();
  const { branch } = await pushed();
  rewrite(branch, () => commit(person, 'A suggestion'));
  squashMerge(branch);
  git(clone, 'remote', 'prune', 'origin');
  expect(await look()).toMatchObject({ head: 'Squashed', branch: expect.stringContaining('.2-') });
});

test('an agent that pushed after the merge is told that its commits are not in the base', async () => {
  const { pushed, squashMerge, look } = worktreeScene();
  const { branch, directory } = await pushed();
  squashMerge(branch);
  commit(directory, 'Too late');
  git(directory, 'push', 'origin', branch);
  expect((await look()).note).toMatch(/#7 merged .* later commits are not in main/);
});

test('a move is told again until the agent has finished a turn', async () => {
  const { pushed, rewrite, person, look } = worktreeScene();
  rewrite((await pushed()).branch, amend(person));
  const notes = [await look({ isHeard: false }), await look(), await look()].map(({ note }) =>
    note.includes('rewritten'),
  );
  expect(notes).toEqual([true, true, false]);
});

test('a worktree outlasts a change of its clone, and of how its repository is spelled', async () => {
  const { pushed, look, runner, folder, origin } = worktreeScene();
  const { branch, directory } = await pushed();
  git(folder, 'clone', origin, 'other');
  expect(await look({ on: runner('here', join(folder, 'other'), 'Acme/Shop') })).toMatchObject({
    branch,
    directory,
    note: '',
  });
});

test('a runner that takes over while the remote is away starts from what its clone has of the branch', async () => {
  const { pushed, look, runner, folder, origin } = worktreeScene();
  await pushed();
  git(folder, 'clone', origin, 'other');
  renameSync(origin, `${origin}-away`);
  expect((await look({ on: runner('there', join(folder, 'other')) })).head).toBe('By the agent');
});

test('a checkout hook that fails does not keep the agent from its worktree', async () => {
  const { look, clone, told } = worktreeScene();
  writeFileSync(join(clone, '.git/hooks/post-checkout'), '#!/bin/sh\necho No tool; exit 1\n', { mode: 0o755 });
  expect([(await look()).head, told.output]).toEqual(['First', 'No tool\n']);
});

test("a stacked topic begins on its blocker's branch, hears that it moved, and goes back to main when it is gone", async () => {
  const scene = worktreeScene();
  const below = await scene.pushed();
  const above = { id: randomUUID(), name: 'ENG-2' };
  const look = () => scene.look({ of: above, base: below.branch });
  const first = await look();
  expect([first.base, first.head]).toEqual([below.branch, 'By the agent']);
  commit(first.directory, 'On top', { 'b.txt': 'Above\n' });

  scene.rewrite(below.branch, () => commit(scene.person, 'By a reviewer'));
  expect((await look()).note).toBe(`${below.branch} has 1 commit that your branch lacks.`);
  // That is the lease of the other topic's forced push, which would otherwise drop the reviewer's commit.
  expect(git(scene.clone, 'rev-parse', `origin/${below.branch}`)).toBe(below.tip);

  scene.squashMerge(below.branch);
  expect(await look()).toMatchObject({ base: 'main', head: 'On top', warning: undefined });
});
