import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { type ClientConfig, envFilePath, givenSettings, loadClientConfig, processEnvironment } from '../platform/settings/config.js';
import { messageOf } from '../platform/failures.js';
import { OperatorError } from '../platform/operator-error.js';
import { findLocalUrl } from '../local/access.js';
import { createLog } from '../platform/log.js';
import { runAgent, RunnerError, type RunnerOptions } from '../runner/index.js';
import { openSecret } from '../platform/settings/secrets.js';
import { stopSignal } from './lifetime.js';
import type { RunFlags } from './run-flags.js';

export async function run(flags: RunFlags): Promise<void> {
  // After a busy spell V8 would keep some 30 MB for new objects, in a process that mostly waits.
  setFlagsFromString('--semi-space-growth-factor=1');
  const stopping = new AbortController();
  void stopSignal().then(() => stopping.abort());
  const config = loadClientConfig(givenSettings());
  const options: RunnerOptions = {
    agent: chooseAgent(flags),
    repo: chooseRepo(flags),
    url: config.url ?? (await findLocalUrl(config.dataDir)) ?? config.listenUrl,
    token: await readAgentToken(config),
    environment: processEnvironment(),
    directory: resolve(flags.cwd ?? '.'),
    stateDir: resolve(flags.stateDir ?? join(config.dataDir, 'runner')),
    log: createLog('info'),
    concurrency: flags.concurrency,
    timeLimitSeconds: flags.timeLimit,
    keepWarmSeconds: flags.keepWarm,
  };
  if (!options.repo && options.directory === dirname(envFilePath()) && existsSync(envFilePath())) {
    options.log.warn({ file: envFilePath() }, 'the agent can read the settings beside it: pass --cwd or --repo');
  }
  await runAgent(options, stopping.signal).catch((error: unknown) => {
    throw error instanceof RunnerError ? new OperatorError(error.message) : error;
  });
}

function chooseAgent({ acp, allow, authMethod, exec, history }: RunFlags): RunnerOptions['agent'] {
  if (acp?.trim()) return { acp, allow, authMethod };
  if (exec?.trim()) return { exec, history };
  throw new OperatorError(
    "Name the agent to run, as in `doorsill run --acp gemini` or `doorsill run --exec './agent'`.",
  );
}

function chooseRepo({ repo, githubRepo }: RunFlags): RunnerOptions['repo'] {
  if (repo !== undefined) return { path: resolve(repo), github: githubRepo };
  if (githubRepo) throw new OperatorError('--github-repo names the clone that --repo gives. Pass --repo PATH too.');
  return undefined;
}

/** Unlike the other commands, this one never falls back to the admin token. */
async function readAgentToken(config: ClientConfig): Promise<string> {
  const token = 'unset' in config.token ? config.agentToken : config.token;
  if ('unset' in token) {
    throw new OperatorError('DOORSILL_TOKEN is not set. Set it to the token that `doorsill agent add NAME` prints.');
  }
  const value = await openSecret(token, console.error)
    .read()
    .catch((error: unknown) => {
      throw new OperatorError(messageOf(error));
    });
  if (/[^!-~]/.test(value)) throw new OperatorError(`${token.name}_FILE must hold the token and nothing else.`);
  return value;
}
