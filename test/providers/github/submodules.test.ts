import { expect, test } from 'vitest';
import { submodulesIn } from '../../../src/providers/github/submodules.js';

test.each([
  ['https://github.com/acme/kit.git', ['acme/kit']],
  ['"https://GitHub.com/acme/kit/"', ['acme/kit']],
  ['git@github.com:other/kit.git', ['other/kit']],
  ['ssh://git@github.com/acme/kit', ['acme/kit']],
  ['../kit.git # A sibling', ['acme/kit']],
  ['../../other/kit', ['other/kit']],
  ['./kit', []],
  ['https://github.com.example.com/acme/kit', []],
  ['https://github.com@example.com/acme/kit', []],
])('a submodule at %s is %j', (url, names) => {
  const file = `[submodule "kit"]\n\tpath = kit\n\turl = ${url}\n# url = ../unused\n`;
  expect(submodulesIn(file, 'acme/shop', 'https://github.com')).toEqual(names);
});
