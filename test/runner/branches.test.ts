import { expect, test } from 'vitest';
import { githubNameOf } from '../../src/runner/git/repository.js';
import { branchNameOf, chooseBranch } from '../../src/runner/git/topic-branch.js';

const id = '0123abcd-0000-4000-8000-000000000000';
const place = { handle: 'ada', isOurs: (worktree) => worktree === '/mine' };

test.each([
  'https://github.com/acme/shop.js',
  'https://user:token@github.com/acme/shop.js.git',
  'https://github.example.com:8443/acme/shop.js/',
  'git@github.com:acme/shop.js.git',
  'acme@acme.ghe.com:acme/shop.js.git',
  'work-alias:acme/shop.js',
  'ssh://git@ssh.github.com:443/acme/shop.js.git',
])('%s names its repository', (url) => {
  expect(githubNameOf(url)).toBe('acme/shop.js');
});

test.each(['/srv/shop.git', 'acme/shop', '../acme/shop', 'file:///acme/shop', 'https://example.com/group/sub/shop'])(
  '%s names no GitHub repository',
  (url) => {
    expect(githubNameOf(url)).toBeUndefined();
  },
);

test.each([
  ['ENG-12', 'eng-12'],
  ['../--upload-pack=x.lock', 'upload-pack-x-lock'],
  ['修复', 'topic'],
  [`${'a'.repeat(39)} b`, 'a'.repeat(39)],
])('the topic %s gets a branch that git accepts', (name, slug) => {
  expect(branchNameOf({ id, name })).toBe(`doorsill/${slug}-0123abcd`);
});

test('a renamed topic keeps its branch', () => {
  const known = [{ name: 'doorsill/old-0123abcd', remote: false, worktree: '/mine' }];
  expect(chooseBranch({ id, name: 'New' }, known, place)).toEqual({ name: 'doorsill/old-0123abcd' });
});

test("an agent branches from a topic's branch that is checked out elsewhere, and then keeps to its own", () => {
  const name = 'doorsill/fix-0123abcd';
  expect(chooseBranch({ id, name: 'Fix' }, [{ name, remote: false, worktree: '/theirs' }], place)).toEqual({
    name: `${name}-ada`,
    from: name,
  });
  const later = [name, `${name}-ada`].map((branch) => ({ name: branch, remote: false, worktree: '' }));
  expect(chooseBranch({ id, name: 'Fix' }, later, place).name).toBe(`${name}-ada`);
});
