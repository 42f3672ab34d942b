import { existsSync } from 'node:fs';
import { cp, realpath } from 'node:fs/promises';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import type { Clone } from './git/clones.js';
import { Worktree } from './git/worktree.js';
import { isInside } from './inside.js';
import type { Environment } from './options.js';
import { unlessAborted } from './scope.js';
import { secureSite, type Site, startAt } from './site.js';
import { paragraphs } from './text.js';

/** People are shown 500 characters of a failure. */
const lastWordsLimit = 360;

export interface Step {
  name: 'setup' | 'teardown';
  clone: Clone;
  directory: string;
  environment: Environment;
  site: Site;
  onOutput(this: void, text: string): void;
  signal: AbortSignal;
}

/** Runs `copy` and `setup`, and records what they have changed. */
export async function setUp(worktree: Worktree, step: Omit<Step, 'name' | 'directory'>): Promise<void> {
  const { directory, record } = worktree;
  const { copy, setup } = step.clone.options;
  if (!copy?.length && setup === undefined) return;
  const before = new Set((record.beforeSetUp ??= (await worktree.changes()).map(([path]) => path)));
  worktree.save();
  await copyFiles(step.clone, directory, step.onOutput);
  await runStep({ ...step, name: 'setup', directory });
  record.leftBySetUp = Object.fromEntries((await worktree.changes()).filter(([path]) => !before.has(path)));
}

/** Copies the operator's files from their clone. One that the worktree has already is left alone. */
async function copyFiles({ name, path, options }: Clone, directory: string, onOutput: Step['onOutput']): Promise<void> {
  for (const file of options.copy ?? []) {
    const [from, to] = [join(path, file), join(directory, file)];
    if (!existsSync(from))
      throw new Error(
        `${file} is to be copied for ${name}, and ${path} has no such file. Make it, or take it out of copy.`,
      );
    // A branch can hold a link that leads anywhere.
    if (!isInside(directory, to))
      throw new Error(`${file} was not copied for ${name}, because a link there leads out of the worktree.`);
    await cp(await realpath(from), to, { recursive: true, force: false, verbatimSymlinks: true });
    onOutput(`Copied ${file}\n`);
  }
}

/** Runs the operator's command for this step in a worktree, if they gave one. */
export async function runStep({ name, clone, directory, environment, site, onOutput, signal }: Step): Promise<void> {
  const command = clone.options[name];
  if (command === undefined) return;
  let printed = '';
  function hear(text: string): void {
    printed = (printed + text).slice(-4000);
    onOutput(stripVTControlCharacters(text));
  }
  onOutput(`$ ${command}\n`);
  const group = await startAt(site, {
    command,
    directory,
    environment: { ...environment, DOORSILL_REPO: clone.name, DOORSILL_CLONE: clone.path },
  });
  group.onStderr = hear;
  group.stdout.setEncoding('utf8').on('data', hear);
  group.stdin.end();
  const status = await unlessAborted(group.exited, signal).finally(async () => {
    await group.end();
    for (const note of await secureSite(site)) onOutput(`${note}\n`);
  });
  if (status === 0) return;
  const how = typeof status === 'number' ? `exited with code ${status}` : `was ended by ${status}`;
  throw new Error(paragraphs(`The ${name} command of ${clone.name} ${how}.`, lastLines(printed)));
}

function lastLines(printed: string): string {
  const text = stripVTControlCharacters(printed).trim();
  return text.length <= lastWordsLimit ? text : `…${text.slice(-lastWordsLimit).replace(/^.*\n(?=.)/, '\n')}`;
}
