import { hostname } from 'node:os';
import { agentEnvironment, withoutSecrets } from './agent-environment.js';
import { Conversations } from './conversations.js';
import type { Driver } from './driver.js';
import { execDriver } from './exec-driver.js';
import { Clones } from './git/clones.js';
import { Routes } from './git/routes.js';
import { identify } from './identify.js';
import { defaults, type RunnerOptions } from './options.js';
import { readAllProfiles } from './profiles.js';
import type { Preparing, RepoSurroundings } from './repo-workspace.js';
import { Scope, unlessAborted } from './scope.js';
import { ServerLink } from './server-link.js';
import { StateDir } from './state-dir.js';
import { takeTurns } from './take-turns.js';
import { paragraphs } from './text.js';
import { keepTidy } from './tidy.js';
import { type Prepared, prepareWorkspace } from './workspaces.js';

export type { RunnerLog, RunnerOptions } from './options.js';
export { RunnerError } from './runner-error.js';

/**
 * Works an agent's turns until `signal` aborts, and resolves once its processes have ended and its turns have gone
 * back. Rejects with a `RunnerError` if the operator has something to mend.
 */
export async function runAgent(options: RunnerOptions, signal: AbortSignal): Promise<void> {
  const running = new Scope(signal);
  await run(options, running).catch((error: unknown) => running.abort(error));
  if (running.signal.reason !== signal.reason) throw running.signal.reason;
}

async function run(options: RunnerOptions, running: Scope): Promise<void> {
  const link = new ServerLink(options.url, options.token, options.log);
  const handle = await identify(link, running.signal);
  const state = await StateDir.make(options, handle);
  // Loaded only if it is wanted. If it cannot start, the runner ends here.
  const sandbox =
    options.sandbox &&
    (await (await import('./sandbox/open.js')).openSandbox(options, options.sandbox, state.path, running));
  await serve(options, { link, handle, state, sandbox }, running)
    // First, or the end of the sandbox would pass for the cause.
    .catch((error: unknown) => running.abort(error))
    .finally(() => sandbox?.close());
}

async function serve(
  options: RunnerOptions,
  { link, handle, state, sandbox }: Pick<RepoSurroundings, 'link' | 'handle' | 'state' | 'sandbox'>,
  running: Scope,
): Promise<void> {
  const { url, log, concurrency = defaults.concurrency } = options;
  const { timeLimitSeconds = defaults.timeLimitSeconds, keepWarmSeconds = defaults.keepWarmSeconds } = options;
  const [environment, gitEnvironment] = [
    sandbox?.environment ?? agentEnvironment(options),
    withoutSecrets(options.environment),
  ];
  const clones = new Clones(options.repos ?? [], state.clones);
  const routes = new Routes({ link, log, handle, gitEnvironment, isSandboxed: sandbox !== undefined });
  await routes.check(clones, running.signal);

  const driver = await chooseDriver({ ...options, environment }, link, state.path);
  const profiles = await readAllProfiles(options);
  const directory = options.repos?.length ? (options.repos[0]?.path ?? state.path) : options.directory;
  await (sandbox
    ? sandbox.inSpareRoom((room) =>
        driver.check(
          { ...room, site: { gitSettings: [], confinement: { sandbox, rooms: [room] } } },
          profiles,
          running.signal,
        ),
      )
    : driver.check({ directory, site: { gitSettings: [] } }, profiles, running.signal));

  const runner = {
    id: await state.runnerId(),
    name: hostname(),
    repos: clones.served,
    profiles: Object.keys(options.profiles ?? {}),
    withTopicToken: sandbox && true,
  };
  const surroundings = { clones, routes, sandbox, state, link, handle, log, environment, gitEnvironment };
  const prepare = (preparing: Preparing): Promise<Prepared> => prepareWorkspace(options, surroundings, preparing);
  log.info(
    { agent: handle, url, concurrency, stateDir: state.path, repos: runner.repos, sandbox: sandbox !== undefined },
    'Waiting for work',
  );
  const conversations = new Conversations({
    idle: concurrency,
    keepWarmSeconds,
    backgroundSeconds: timeLimitSeconds,
    onDisarmed: (topicId, notes) =>
      link.tryOnce((api, signal) => unlessAborted(api.postMessage(topicId, paragraphs(...notes)), signal)),
    onWorkLost: (topicId) => log.warn({ topicId }, 'An idle agent was ended with work still in its background'),
  });
  await Promise.all([
    takeTurns({ link, driver, prepare, runner, conversations, timeLimitSeconds, log, running }, concurrency),
    keepTidy(surroundings, (topicId, work) => conversations.whileIdle(topicId, work), running.signal),
  ]).finally(() => conversations.closeAll());
}

async function chooseDriver(options: RunnerOptions, link: ServerLink, stateDir: string): Promise<Driver> {
  const { agent, environment, log } = options;
  if ('exec' in agent) return execDriver(agent, environment, link);
  // The SDK is most of the runner's memory.
  const { acpDriver } = await import('./acp-driver.js');
  return acpDriver(agent, { environment, link, log, stateDir });
}
