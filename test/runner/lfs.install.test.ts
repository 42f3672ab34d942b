import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { installIfMissing, onPath } from '../support/apt.js';
import { git } from '../support/git.js';
import { worktreeScene } from '../support/worktree-scene.js';

test('files in Git LFS are there, although the clone was never set up for it', { timeout: 300_000 }, async () => {
  await installIfMissing(() => onPath('git-lfs'), 'git-lfs');
  expect(onPath('git-lfs'), 'This needs git-lfs. Install it, as with `sudo apt-get install git-lfs`.').not.toBeNull();
  const { person, clone, origin, moveBase, look } = worktreeScene();
  for (const path of [person, clone]) git(path, 'remote', 'set-url', 'origin', `file://${origin}`);
  git(person, 'lfs', 'install', '--local');
  moveBase('Large', {
    'art/.gitattributes': '*.bin filter=lfs diff=lfs merge=lfs -text\n',
    'art/logo.bin': 'The real bytes',
  });
  expect(git(origin, 'show', 'main:art/logo.bin')).toContain('oid sha256:');

  const { directory } = await look();
  expect([readFileSync(join(directory, 'art/logo.bin'), 'utf8'), git(directory, 'status', '--porcelain')]).toEqual([
    'The real bytes',
    '',
  ]);
});
