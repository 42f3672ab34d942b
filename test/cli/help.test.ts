import { expect, test } from 'vitest';
import { examples } from '../../src/cli/examples.js';
import { packageFile } from '../../src/platform/package-file.js';
import { commandOf, commands } from '../support/commands.js';
import { doorsill, Program } from '../support/program.js';

test.each(commands())('"%s" has examples that it takes', (path) => {
  expect([...new Set(examples[path]?.map(commandOf))]).toEqual([path]);
});

test('every listing has --json', () => {
  const listings = commands().filter(([path]) => /list|show/.test(path));
  expect(listings.length).toBeGreaterThan(5);
  expect(listings.filter(([, { options }]) => !options.some(({ long }) => long === '--json'))).toEqual([]);
});

test('help ends with the examples', async () => {
  const program = doorsill(['deliveries', 'show', '--help'], {});
  expect(await program.exited).toBe(0);
  expect(program.stdout).toContain('Examples:\n  doorsill deliveries show ENG-123');
});

test('--help loads no package but the argument parser', async () => {
  const program = new Program([packageFile('dist/cli/main.js'), '--help'], { NODE_DEBUG: 'esm' });
  expect(await program.exited).toBe(0);
  expect([...new Set(program.stderr.match(/(?<=node_modules\/)[\w@-]+/g))]).toEqual(['commander']);
});
