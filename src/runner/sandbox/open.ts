// Works out what the sandbox shows and hides on this machine, and proves that it runs here.
import { addAbortListener } from 'node:events';
import { existsSync, realpathSync } from 'node:fs';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { homedir, tmpdir } from 'node:os';
import { delimiter, dirname, join, relative } from 'node:path';
import { agentEnvironment, withoutSecrets } from '../agent-environment.js';
import { defaults, type Environment, type RunnerOptions, type SandboxOptions } from '../options.js';
import { messageOf, RunnerError } from '../runner-error.js';
import { Scope } from '../scope.js';
import { shellWord } from '../text.js';
import { HelperLink } from './helper-link.js';
import { hostOf, loopbackAmong } from './hosts.js';
import { needsOf } from './needs.js';
import { isWithin, type Policy, privatePlaces, type Room } from './policy.js';
import { programsIn, searchPathOf } from './programs.js';
import { Sandbox } from './sandbox.js';

export const sandboxFix =
  process.platform === 'linux'
    ? 'It needs bubblewrap, socat and ripgrep, as from `sudo apt-get install bubblewrap socat ripgrep`, and user namespaces. ' +
      'Ubuntu 24.04 and Docker restrict those: docs/sandbox.md says how to allow them.'
    : 'It runs on Linux and macOS.';

type Wanted = Pick<
  RunnerOptions,
  'url' | 'agent' | 'environment' | 'inherits' | 'directory' | 'stateDir' | 'repos' | 'keepWarmSeconds' | 'log'
>;

/** Throws a `RunnerError` that names the fix. If the sandbox is lost later, `running` is aborted. */
export async function openSandbox(
  options: Wanted,
  wanted: SandboxOptions,
  spareFolder: string,
  running: Scope,
): Promise<Sandbox> {
  const { agent, repos = [], log, keepWarmSeconds = defaults.keepWarmSeconds } = options;
  const home = homedir();
  const command = 'acp' in agent ? agent.acp : agent.exec;
  const needs = needsOf(command, options.environment, home);
  const PATH = searchPathOf(options.environment);
  const gitEnvironment = { ...withoutSecrets(options.environment), PATH };

  const secrets = withRealPaths([...wanted.secrets, options.stateDir]);
  const hidden = withRealPaths([
    ...privatePlaces,
    home,
    tmpdir(),
    ...repos.flatMap(({ path }) => path ?? []),
    ...needs.files.map(({ source }) => source),
  ]);
  const programs = programsIn(
    [command, 'node', ...repos.flatMap(({ setup = '', teardown = '' }) => [setup, teardown])],
    PATH,
  );
  // A program is never a reason to show a whole hidden place, nor anything of Doorsill's.
  const shown = [...programs.filter((path) => !hidden.includes(path) && !secrets.includes(path)), ...wanted.read];
  checkPaths(options, wanted, { secrets, shown, hidden, PATH });

  const hosts = [...new Set([hostOf(options.url) ?? '', ...needs.hosts, ...wanted.hosts])];
  const helper = await HelperLink.start(hosts, gitEnvironment).catch(cannotStart);
  const sandbox = new Sandbox(helper, {
    policy: { hidden: [...hidden, ...secrets], shown: withRealPaths(shown) },
    environment: { ...agentEnvironment(options, needs.variables), PATH },
    gitEnvironment,
    hosts: wanted.hosts,
    loopback: loopbackAmong(hosts),
    links: wanted.read
      .filter((path) => path !== home && isWithin(home, path))
      .map((path) => [relative(home, path), path]),
    homeFiles: needs.files,
    spareFolder,
    keepWarmSeconds,
    log,
  });
  await sandbox
    .inSpareRoom((room) => prove(sandbox, room))
    .catch(async (error: unknown) => {
      await sandbox.close();
      cannotStart(error);
    });
  addAbortListener(helper.gone, () => running.abort(helper.gone.reason));
  log.info({ hosts, variables: Object.keys(sandbox.environment).toSorted() }, 'The sandbox is on');
  return sandbox;
}

/** Resolves if a sandbox can run on this machine, with a runner's settings if they are given. It leaves nothing behind. */
export async function trySandbox(
  environment: Environment,
  settings: Partial<Wanted & Pick<RunnerOptions, 'sandbox'>> = {},
): Promise<void> {
  const stateDir = realpathSync(await mkdtemp(join(tmpdir(), 'doorsill-trial-')));
  const quiet = (): void => undefined;
  const { sandbox = { hosts: [], read: [], secrets: [], sharesDirectory: false }, ...given } = settings;
  const options = {
    agent: { exec: '' },
    directory: stateDir,
    ...given,
    url: 'http://doorsill.invalid',
    environment,
    stateDir,
    log: { info: quiet, warn: quiet },
  };
  try {
    await (await openSandbox(options, sandbox, stateDir, new Scope())).close();
  } finally {
    await rm(stateDir, { recursive: true });
  }
}

function cannotStart(error: unknown): never {
  throw new RunnerError(
    `The sandbox cannot start: ${messageOf(error)
      .replace(/\s+/g, ' ')
      .replace(/\.?\s*$/, '.')} ${sandboxFix}`,
  );
}

/** It must run a command, and that command must fail to see a file beside its room. */
async function prove(sandbox: Sandbox, room: Room): Promise<void> {
  const canary = join(room.folder, 'hidden');
  await writeFile(canary, '');
  const { status } = await sandbox.run(room, `touch shown && ! cat ${shellWord(canary)}`, AbortSignal.timeout(60_000));
  if (status !== 0 || !existsSync(join(room.directory, 'shown')))
    throw new Error('It does not show and hide the files that it should');
}

/** Those that exist, each also by its path with no link. */
function withRealPaths(paths: string[]): string[] {
  return [
    ...new Set(paths.filter((path) => path !== '/' && existsSync(path)).flatMap((path) => [path, realpathSync(path)])),
  ];
}

function checkPaths(
  { directory, stateDir, repos = [] }: Wanted,
  { read, sharesDirectory }: SandboxOptions,
  { secrets, shown, hidden, PATH }: Policy & { secrets: string[]; PATH: string },
): void {
  const refuse = (found: string | undefined, why: string): void => {
    if (found !== undefined) throw new RunnerError(why.replace('%s', () => found));
  };
  const pattern = [stateDir, directory, ...secrets, ...hidden, ...read].find((path) => /[*?[\]]/.test(path));
  refuse(pattern, 'The sandbox would take %s for a pattern. Use a path with no *, ? or square bracket.');
  refuse(
    read.find((path) => !existsSync(path)),
    'The sandbox is to show %s, which does not exist. Correct it, or take it out of read.',
  );
  refuse(
    withRealPaths(shown).find((path) => secrets.includes(path) || isWithin(realpathSync(stateDir), path)),
    "The sandbox will not show %s, which holds Doorsill's secrets or other topics. Take it out of read.",
  );
  if (!sharesDirectory || repos.length > 0) return;

  if (!existsSync(directory)) throw new RunnerError(`${directory} does not exist. Make it, or give another cwd.`);
  const shared = realpathSync(directory);
  const kept = withRealPaths([...secrets, homedir(), ...PATH.split(delimiter)]).find((path) => isWithin(shared, path));
  refuse(
    kept,
    `A sandboxed agent could change %s, which is in ${directory}. Give cwd a folder of its own, or leave it out.`,
  );
  refuse(
    cloneAround(shared),
    `${directory} is in the git clone %s, whose files a sandboxed agent must not change. Give that as a repository, not as cwd.`,
  );
}

function cloneAround(path: string): string | undefined {
  if (existsSync(join(path, '.git'))) return path;
  return dirname(path) === path ? undefined : cloneAround(dirname(path));
}
