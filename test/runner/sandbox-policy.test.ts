import { expect, test } from 'vitest';
import { folders } from '../../src/runner/driver.js';
import { fileRules, isWithin } from '../../src/runner/sandbox/policy.js';

const room = { folder: '/data/one', directory: '/data/one/shop', borrows: '/data/clone/objects' };
const rules = fileRules({ hidden: ['/data'], shown: ['/data/tools'] }, [room]);
const covers = (directories, path) => directories.some((directory) => isWithin(directory, path));

function accessTo(path) {
  if (covers(rules.allowWrite, path)) return covers(rules.denyWrite, path) ? 'read' : 'write';
  return covers(rules.denyRead, path) && !covers(rules.allowRead, path) ? 'none' : 'read';
}

test.each([
  ['its worktree', '/data/one/shop/index.ts', 'write'],
  ['its home', `/data/one/${folders.home}/.cache`, 'write'],
  ["its repository's settings", '/data/one/shop/.git/config', 'read'],
  ['a file that it received', `/data/one/${folders.received}/log.txt`, 'read'],
  ['the objects that it borrows', '/data/clone/objects/pack', 'read'],
  ['what the policy shows', '/data/tools/lint', 'read'],
  ['the rest of the machine', '/usr/bin/git', 'read'],
  ["its topic's folder itself", '/data/one/link', 'none'],
  ['a folder whose name begins like its worktree', '/data/one/shop-2/index.ts', 'none'],
  ["another topic's worktree", '/data/two/shop/index.ts', 'none'],
])("an agent's access to %s", (_name, path, expected) => {
  expect(accessTo(path)).toBe(expected);
});
