import { spawnSync } from 'node:child_process';
import { copyFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { packageFile } from '../src/platform/package-file.js';
import { scratchFolder } from './support/scratch-folder.js';

function breaksImportRules(file: string, line: string): boolean {
  const project = scratchFolder();
  copyFileSync(packageFile('.oxlintrc.json'), join(project, '.oxlintrc.json'));
  mkdirSync(dirname(join(project, file)), { recursive: true });
  writeFileSync(join(project, file), line);
  const { stdout } = spawnSync(packageFile('node_modules/.bin/oxlint'), ['-f', 'json'], { cwd: project });
  return JSON.parse(stdout.toString()).diagnostics.some(({ code }) => code.includes('no-restricted-imports'));
}

test.each([
  ['src/domain/a.ts', "import { a } from '../store/a.js';"],
  ['src/store/a.ts', "import { a } from '../linear/a.js';"],
  ['src/github/a.ts', "import { a } from '@temporalio/common';"],
  ['src/linear/a.ts', "import { a } from '../config.js';"],
  ['src/workflows/a.ts', "import { a } from '../activities/a.js';"],
  ['src/workflows/a.ts', "import type { A } from '../store/a.js';"],
  ['src/runner/a.ts', "import { a } from '../store/a.js';"],
  ['src/web/topic/a.ts', "import { a } from '../../domain/a.js';"],
  ['src/api/a.ts', "import { a } from '../sandbox/linear/a.js';"],
  ['src/server.ts', "import { a } from './demo/a.js';"],
  ['src/sandbox/linear/a.ts', "import { a } from '../../domain/a.js';"],
])('the linter refuses, in %s, %s', (file, line) => {
  expect(breaksImportRules(file, line)).toBe(true);
});

test('the linter lets a workflow import the types of activities', () => {
  expect(breaksImportRules('src/workflows/a.ts', "import type { A } from '../activities/a.js';")).toBe(false);
});
