// What `doorsill run` is to do: its flags, over its file.

import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { OperatorError } from '../platform/operator-error.js';
import { type ClientConfig, envFilePath, givenSettings } from '../platform/settings/config.js';
import { type RunnerFile, runnerFileName } from '../platform/settings/runner-schema.js';
import { secondsIn } from '../platform/shared/duration.js';
import { entryFor, isSameRepo } from '../platform/shared/repositories.js';
import { toolKinds } from '../platform/shared/tool-kinds.js';
import type { Git } from '../runner/git/git.js';
import { readCloneName } from '../runner/git/repository.js';
import type { RepoOptions, RunnerOptions } from '../runner/options.js';
import type { RunFlags } from './run-flags.js';

export type RunSettings = Omit<RunnerOptions, 'url' | 'token' | 'environment' | 'log'>;

/** Only a file that was named has to exist. */
export function findRunnerFile(named: string | undefined): string | undefined {
  if (named !== undefined) return resolve(named);
  if (existsSync(runnerFileName)) return resolve(runnerFileName);
  if (existsSync('doorsill.yml'))
    throw new OperatorError(`Rename doorsill.yml to ${runnerFileName}, or pass it with --config.`);
  return undefined;
}

export async function runSettings(
  flags: RunFlags,
  file: RunnerFile,
  config: ClientConfig,
  git: Git,
): Promise<RunSettings> {
  const { hosts = [], read = [] } = file.sandbox ?? {};
  const sharesDirectory = (flags.cwd ?? file.cwd) !== undefined;
  return {
    sandbox:
      flags.sandbox || file.sandbox ? { hosts, read, sharesDirectory, secrets: ownFiles(flags, config) } : undefined,
    agent: chooseAgent(flags, file),
    model: flags.model ?? file.model,
    effort: file.effort,
    instructions: file.instructions,
    inherits: file.env,
    profiles: file.profiles,
    repos: await chooseRepos(flags, file, config, git),
    directory: resolve(flags.cwd ?? file.cwd ?? '.'),
    stateDir: resolve(flags.stateDir ?? file['state-dir'] ?? join(config.dataDir, 'runner')),
    concurrency: flags.concurrency ?? file.concurrency,
    timeLimitSeconds: flags.timeLimit ?? secondsIn(file['time-limit'] ?? ''),
    keepWarmSeconds: flags.keepWarm ?? secondsIn(file['keep-warm'] ?? ''),
  };
}

/** Doorsill's data and settings on this machine, and each file that a setting names as holding a secret. */
function ownFiles(flags: RunFlags, { dataDir }: ClientConfig): string[] {
  const named = Object.entries(givenSettings()).filter(([name]) =>
    /^(DOORSILL|LINEAR|GITHUB|TEMPORAL|DATABASE)_\w*(_FILE|_PATH)$/.test(name),
  );
  const files = [envFilePath(), findRunnerFile(flags.config), ...named.map(([, path]) => path)];
  return [dataDir, ...files.flatMap((path) => (path && !path.startsWith('/dev/') ? resolve(path) : []))];
}

function chooseAgent(flags: RunFlags, file: RunnerFile): RunnerOptions['agent'] {
  const { acp, exec } = flags.acp === undefined && flags.exec === undefined ? file : flags;
  const allow = flags.allow ?? file.allow?.flatMap((kind) => (kind === 'all' ? toolKinds : kind));
  if (acp?.trim()) return { acp, allow, authMethod: flags.authMethod ?? file['auth-method'] };
  if (exec !== undefined && flags.allow)
    throw new OperatorError(`--allow is for an ACP agent, and ${runnerFileName} names a command with exec.`);
  if (exec?.trim()) return { exec, history: flags.history ?? file.history };
  throw new OperatorError(
    `Name the agent to run, as in \`doorsill run --acp gemini\` or \`doorsill run --exec './agent'\`, or in ${runnerFileName}.`,
  );
}

/** `--repo` replaces the file's repositories, and each keeps what the file says of how to set it up. */
async function chooseRepos(
  flags: RunFlags,
  file: RunnerFile,
  { githubUrl }: ClientConfig,
  git: Git,
): Promise<RepoOptions[]> {
  const { repo: paths = [], githubRepo: names = [], setup } = flags;
  if (names.length > 0 && names.length !== paths.length)
    throw new OperatorError('--github-repo names the clone that --repo gives. Pass --repo PATH too, once for each.');
  const listed = (flags.cwd === undefined && file.repos) || {};
  const repos: RepoOptions[] =
    paths.length > 0
      ? []
      : Object.entries(listed).map(([name, repo]) => ({
          name,
          url: `${githubUrl}/${name}.git`,
          hasUsualUrl: !repo?.url && !repo?.path,
          ...repo,
        }));
  for (const [index, given] of paths.entries()) {
    const path = resolve(given);
    const name = names[index] ?? (await readCloneName(git, path));
    if (!name)
      throw new OperatorError(
        `The origin of ${path} does not name a GitHub repository. Pass --github-repo OWNER/NAME.`,
      );
    if (repos.some((repo) => isSameRepo(repo.name, name)))
      throw new OperatorError(`--repo gives ${name} twice. Pass one clone of it.`);
    repos.push({ ...listed[entryFor(Object.keys(listed), name) ?? ''], name, path });
  }
  if (setup === undefined) return repos;
  if (repos.length === 0) throw new OperatorError('--setup runs in a worktree. Pass --repo PATH too.');
  return repos.map((repo) => ({ ...repo, setup }));
}
