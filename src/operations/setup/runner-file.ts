import { existsSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { log } from '@clack/prompts';
import { Document } from 'yaml';
import { messageOf } from '../../platform/failures.js';
import { OperatorError } from '../../platform/operator-error.js';
import { runnerFileName } from '../../platform/settings/runner-schema.js';
import { repoPatternForm } from '../../platform/shared/repositories.js';
import type { SetupFlags } from './flags.js';
import { ask } from './interview.js';

export interface RunnerAnswers {
  acp: string;
  /** Each clone's path by its name, or null for one that the runner is to clone. */
  repos: Record<string, string | null>;
  publicUrl: string;
  sandbox?: boolean;
}

/** What only the runner's code can find out. */
export interface RunnersMachine {
  /** A clone's name on GitHub. */
  nameOfClone(this: void, path: string): Promise<string | undefined>;
  /** Rejects with the fix if no sandbox can run here. */
  trySandbox(): Promise<void>;
}

/** Writes `doorsill.yaml` beside the settings, unless there is one. */
export async function setUpRunnerFile(
  flags: SetupFlags,
  {
    folder,
    publicUrl,
    mayOffer,
    hasGateway,
  }: { folder: string; publicUrl: string; mayOffer: boolean; hasGateway: boolean },
  machine: RunnersMachine,
): Promise<void> {
  const path = join(folder, runnerFileName);
  if (existsSync(path)) return log.success(`${path} is there already, and is left as it is.`);
  const message =
    'Which agent does the work? claude, codex, opencode, gemini, goose, or the command of another ACP agent';
  const acp = await ask(
    { message, flag: '--acp', given: flags.acp, known: mayOffer ? undefined : 'claude', suggestion: 'claude' },
    (text) => {
      if (text === '') throw new Error('Name an agent.');
      return text;
    },
  );
  const question = {
    message: 'Its repositories, with commas between: paths of clones, or names such as acme/shop or acme/*',
    flag: '--repo',
    given: flags.repo?.join(','),
    known: mayOffer ? undefined : 'none',
    suggestion: 'none',
  };
  const repos = await ask(question, async (text) => {
    const entries =
      text === 'none'
        ? []
        : text
            .split(',')
            .map((entry) => entry.trim())
            .filter(Boolean);
    return Object.fromEntries(await Promise.all(entries.map((entry) => readRepo(entry, machine.nameOfClone))));
  });
  const hasRepos = Object.keys(repos).length > 0;
  const sandbox = await chooseSandbox(flags.sandbox, machine, hasGateway || !hasRepos);
  if (!hasRepos && !sandbox) await mkdir(join(folder, 'work'), { recursive: true });
  await writeFile(path, runnerFileText({ acp, repos, publicUrl, sandbox }), { flag: 'wx' });
  log.success(`Wrote ${path}.`);
}

async function chooseSandbox(wanted: boolean | undefined, machine: RunnersMachine, canPush: boolean): Promise<boolean> {
  if (wanted === false) return false;
  const fault = await machine.trySandbox().then(() => undefined, messageOf);
  if (wanted && fault) throw new OperatorError(`--sandbox: ${fault}`);
  const lack =
    fault ??
    (canPush
      ? undefined
      : 'A sandboxed agent pushes only through the git gateway, which `doorsill setup --gateway` opens.');
  if (lack) log.warn(wanted ? lack : `The sandbox is left off, so a person is asked before each command. ${lack}`);
  else log.success('The sandbox works here, so the agent runs in it and asks nobody.');
  return wanted ?? !lack;
}

async function readRepo(
  entry: string,
  nameOf: (path: string) => Promise<string | undefined>,
): Promise<[string, string | null]> {
  const path = resolve(entry.replace(/^~(?=\/|$)/, homedir));
  if (!existsSync(path) && repoPatternForm.test(entry)) return [entry, null];
  const name = await nameOf(path);
  if (!name) throw new Error(`The origin of ${path} does not name a GitHub repository. Give owner/name.`);
  return [name, path];
}

export function runnerFileText({ acp, repos, publicUrl, sandbox }: RunnerAnswers): string {
  const listed = Object.entries(repos).map(([name, path]) => [name, path === null ? {} : { path }]);
  // With no repository and no sandbox it works in a folder of its own, away from the secrets beside this file.
  const place = listed.length > 0 ? { repos: Object.fromEntries(listed) } : !sandbox && { cwd: 'work' };
  const trust = sandbox ? { sandbox, allow: 'all' } : { allow: ['read', 'search', 'edit'] };
  const document = new Document({ acp, ...trust, ...place });
  document.commentBefore = ` yaml-language-server: $schema=${publicUrl}/api/v1/doorsill.schema.json`;
  document.comment = ' A repository can also have copy: [.env] and setup: npm ci. docs/runner.md lists every key.';
  return document.toString();
}
