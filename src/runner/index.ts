import { mkdir, realpath } from 'node:fs/promises';
import { join } from 'node:path';
import { withoutSecrets } from './agent-environment.js';
import { Conversations } from './conversations.js';
import type { Driver } from './driver.js';
import { execDriver } from './exec-driver.js';
import { identify } from './identify.js';
import { defaults, type RunnerOptions } from './options.js';
import { messageOf, RunnerError } from './runner-error.js';
import { Scope } from './scope.js';
import { ServerLink } from './server-link.js';
import { takeTurns } from './take-turns.js';
import { openWorkspaces } from './workspaces.js';

export type { RunnerLog, RunnerOptions } from './options.js';
export { RunnerError } from './runner-error.js';

/**
 * Works an agent's turns until `signal` aborts, and resolves once its processes have ended and its turns have gone
 * back. Rejects with a `RunnerError` if the operator has something to mend.
 */
export async function runAgent(options: RunnerOptions, signal: AbortSignal): Promise<void> {
  const running = new Scope(signal);
  await run({ ...options, environment: withoutSecrets(options.environment) }, running).catch((error: unknown) =>
    running.abort(error),
  );
  if (running.signal.reason !== signal.reason) throw running.signal.reason;
}

async function run(options: RunnerOptions, running: Scope): Promise<void> {
  const { url, token, log, concurrency = defaults.concurrency } = options;
  const { timeLimitSeconds = defaults.timeLimitSeconds, keepWarmSeconds = defaults.keepWarmSeconds } = options;
  const link = new ServerLink(url, token, log);
  const handle = await identify(link, running.signal);
  const stateDir = await makeStateDir(options, handle);
  const workspaces = await openWorkspaces(options, { link, handle, stateDir }, running.signal);
  const driver = await chooseDriver(options, link, stateDir);
  await driver.check(options.repo?.path ?? options.directory, running.signal);

  log.info({ agent: handle, url, concurrency, stateDir }, 'Waiting for work');
  const conversations = new Conversations({ idle: concurrency, keepWarmSeconds });
  await Promise.all([
    takeTurns({ link, driver, workspaces, conversations, timeLimitSeconds, log, running }, concurrency),
    workspaces.keepTidy((topicId) => conversations.has(topicId), running.signal),
  ]).finally(() => conversations.closeAll());
}

async function chooseDriver(options: RunnerOptions, link: ServerLink, stateDir: string): Promise<Driver> {
  const { agent, environment, log } = options;
  if ('exec' in agent) return execDriver(agent, environment, link);
  // The SDK is most of the runner's memory.
  const { acpDriver } = await import('./acp-driver.js');
  return acpDriver(agent, { environment, link, log, stateDir });
}

async function makeStateDir({ stateDir, url }: RunnerOptions, handle: string): Promise<string> {
  const server = url.replace(/^\w+:\/\//, '').replace(/[^\w.]+/g, '-');
  const path = join(stateDir, server, encodeURIComponent(handle));
  await mkdir(path, { recursive: true, mode: 0o700 }).catch((error: unknown) => {
    throw new RunnerError(`Cannot keep state in ${stateDir}. Pass another --state-dir. (${messageOf(error)})`);
  });
  // As git reports it.
  return realpath(path);
}
