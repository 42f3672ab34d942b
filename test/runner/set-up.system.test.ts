import { existsSync, readFileSync, rmSync, symlinkSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { keepTidy } from '../../src/runner/tidy.js';
import { commit, git, newRemote } from '../support/git.js';
import { worktreeScene } from '../support/worktree-scene.js';

const read = (...path: string[]) => readFileSync(join(...path), 'utf8');

/** One round of tidying, with the worktree a long time unused. */
async function tidy({ first }, directory: string): Promise<void> {
  utimesSync(directory, 0, 0);
  const done = new AbortController();
  await keepTidy(await first, (_topicId, work) => work().finally(() => done.abort()), done.signal);
}

test('copy and setup run once, and again only after a failure, which has their last lines', async () => {
  const setup = 'echo ran >> runs; seq 500; test -e "$DOORSILL_CLONE/mended" || { echo "No registry" >&2; exit 3; }';
  const { look, clone, told } = worktreeScene({ copy: ['.env'], setup });
  await expect(look()).rejects.toThrow(/\.env is to be copied.*has no such file/);
  writeFileSync(join(clone, '.env'), 'KEY=1');
  await expect(look()).rejects.toThrow(
    /^The setup command of acme\/shop exited with code 3\.\s+…[\d\s]{300,360}No registry$/,
  );
  writeFileSync(join(clone, 'mended'), '');
  await look();
  const { directory, note } = await look({ agent: 'cold' });
  expect([read(directory, '.env'), read(directory, 'runs'), note]).toEqual(['KEY=1', 'ran\nran\n', '']);
  expect(told.output).toContain(`Copied .env\n$ ${setup}\n1\n2\n`);
});

test('a copy does not follow a link that a branch has put in its way', async () => {
  const { look, clone, person, folder } = worktreeScene({ copy: ['config/local'] });
  commit(clone, 'Local', { 'config/local': 'Secret' });
  symlinkSync(folder, join(person, 'config'));
  git(person, 'add', 'config');
  commit(person, 'A link');
  git(person, 'push', 'origin', 'main');
  await expect(look()).rejects.toThrow(/leads out of the worktree/);
  expect(existsSync(join(folder, 'local'))).toBe(false);
});

test('teardown runs before a worktree is removed, and one that fails keeps it and tells the topic', async () => {
  const scene = worktreeScene({ setup: 'touch built', teardown: 'echo Dropping; test -e "$DOORSILL_CLONE/mended"' });
  const { directory } = await scene.pushed();
  await tidy(scene, directory);
  expect([existsSync(directory), scene.told.posted]).toEqual([
    true,
    [expect.stringMatching(/kept.*teardown.*code 1.*Dropping/s)],
  ]);
  writeFileSync(join(scene.clone, 'mended'), '');
  await tidy(scene, directory);
  expect([existsSync(directory), scene.told.logged.at(-1)]).toEqual([false, expect.stringContaining('Dropping\n')]);
  expect(git(scene.clone, 'for-each-ref', 'refs/doorsill')).toBe('');
  expect(existsSync(join((await scene.look()).directory, 'built'))).toBe(true);
});

test('submodules are there, follow the branch, and keep a worktree while they have unpushed work', async () => {
  const scene = worktreeScene();
  const { person, moveBase, look, folder } = scene;
  const library = newRemote(join(folder, 'library'), { 'lib.txt': 'One' });
  git(person, 'submodule', 'add', library.origin, 'lib');
  moveBase('Add it');
  const { directory } = await look();
  expect(read(directory, 'lib/lib.txt')).toBe('One');

  commit(join(person, 'lib'), 'Two', { 'lib.txt': 'Two' });
  git(join(person, 'lib'), 'push', 'origin', 'main');
  git(person, 'add', 'lib');
  moveBase('Move it');
  await look();
  expect(read(directory, 'lib/lib.txt')).toBe('Two');

  git(
    join(directory, 'lib'),
    'branch',
    'mine',
    git(join(directory, 'lib'), 'commit-tree', '-m', 'Mine', 'HEAD^{tree}'),
  );
  await tidy(scene, directory);
  expect(existsSync(directory)).toBe(true);
  git(join(directory, 'lib'), 'branch', '-D', 'mine');
  await tidy(scene, directory);
  expect(existsSync(directory)).toBe(false);
});

test("what set-up changes is nobody's work until the agent changes it again", async () => {
  const scene = worktreeScene({ setup: 'echo made > local.js; echo more >> lock' }, { lock: 'Lock\n' });
  const { directory, branch } = await scene.pushed();
  scene.squashMerge(branch);
  expect((await scene.look()).head).toBe('Squashed');
  writeFileSync(join(directory, 'local.js'), 'Mine');
  await tidy(scene, directory);
  expect(read(directory, 'local.js')).toBe('Mine');
});

test('a submodule that the agent has committed in is not moved, and one that cannot be had is only a warning', async () => {
  const { person, moveBase, look, folder, pushed, rewrite } = worktreeScene();
  const library = newRemote(join(folder, 'library'));
  git(person, 'submodule', 'add', library.origin, 'lib');
  moveBase('Add it');
  const { directory, branch } = await pushed();
  const mine = commit(join(directory, 'lib'), 'Mine');
  rewrite(branch, () => commit(person, 'A suggestion'));
  expect([(await look()).head, git(join(directory, 'lib'), 'rev-parse', 'HEAD')]).toEqual(['A suggestion', mine]);

  rmSync(library.origin, { recursive: true });
  expect((await look({ of: { id: crypto.randomUUID(), name: 'New' } })).warning).toMatch(/lacks submodules/);
});

test('a worktree that an earlier release made keeps its branch and its work, and is set up once', async () => {
  const { look, clone, folder, topic } = worktreeScene({ copy: ['.env'], setup: 'echo ran >> runs' });
  const directory = join(folder, 'here/doorsill/ada/worktrees/acme/shop', topic.id);
  const branch = `doorsill/former-name-${topic.id.slice(0, 8)}`;
  git(clone, 'worktree', 'add', '--no-track', '-b', branch, directory, 'origin/main');
  commit(directory, 'Unpushed');
  for (const place of [clone, directory]) writeFileSync(join(place, '.env'), place);
  await look();
  expect(await look({ agent: 'cold' })).toMatchObject({
    directory,
    branch,
    head: 'Unpushed',
    note: expect.stringContaining('uncommitted'),
  });
  expect([read(directory, '.env'), read(directory, 'runs')]).toEqual([directory, 'ran\n']);
});
