import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { findLocalUrl } from '../local/access.js';
import { messageOf } from '../platform/failures.js';
import { createLog } from '../platform/log.js';
import { OperatorError } from '../platform/operator-error.js';
import {
  type ClientConfig,
  envFilePath,
  givenSettings,
  loadClientConfig,
  processEnvironment,
} from '../platform/settings/config.js';
import { openSecret } from '../platform/settings/secrets.js';
import { withoutSecrets } from '../runner/agent-environment.js';
import { gitWith } from '../runner/git/git.js';
import { runAgent, RunnerError, type RunnerOptions } from '../runner/index.js';
import { acpCommand } from './acp-command.js';
import { stopSignal } from './lifetime.js';
import type { RunFlags } from './run-flags.js';
import { findRunnerFile, runSettings } from './run-settings.js';

export async function run(flags: RunFlags): Promise<void> {
  // After a busy spell V8 would keep some 30 MB for new objects, in a process that mostly waits.
  setFlagsFromString('--semi-space-growth-factor=1');
  const config = loadClientConfig(givenSettings());
  const path = findRunnerFile(flags.config);
  // Loaded only for a file, to spare the runner's memory.
  const file = path ? (await import('../platform/settings/runner-file.js')).readRunnerFile(path) : {};
  const git = gitWith(withoutSecrets(processEnvironment()), new AbortController().signal);
  const options: RunnerOptions = {
    ...(await runSettings(flags, file, config, git).catch(blameOperator)),
    url: config.url ?? (await findLocalUrl(config.dataDir)) ?? config.listenUrl,
    token: await readAgentToken(config),
    environment: processEnvironment(),
    log: createLog('info'),
  };
  if (path) options.log.info({ file: path }, 'Read the settings of the runner');
  if (
    !options.sandbox &&
    !options.repos?.length &&
    options.directory === dirname(envFilePath()) &&
    existsSync(envFilePath())
  ) {
    options.log.warn({ file: envFilePath() }, 'the agent can read the settings beside it: pass --cwd or --repo');
  }
  if ('acp' in options.agent) {
    const installing = {
      cacheDir: config.cacheDir,
      env: options.environment,
      report: (line: string) => options.log.info({}, line),
    };
    options.agent.acp = await acpCommand(options.agent.acp, installing);
  }
  // Only now, so that Ctrl-C still ends an installation.
  const stopping = new AbortController();
  void stopSignal().then(() => stopping.abort());
  await runAgent(options, stopping.signal).catch(blameOperator);
}

function blameOperator(error: unknown): never {
  throw error instanceof RunnerError ? new OperatorError(error.message) : error;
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
