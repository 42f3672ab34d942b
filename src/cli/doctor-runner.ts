import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { examine, failure, type Finding, type Verdict, ok, warning } from '../operations/doctor/finding.js';
import { messageOf } from '../platform/failures.js';
import { givenSettings, loadClientConfig, processEnvironment } from '../platform/settings/config.js';
import { readRunnerFile } from '../platform/settings/runner-file.js';
import { runnerFileName } from '../platform/settings/runner-schema.js';
import { isPattern, isSameRepo } from '../platform/shared/repositories.js';
import { withoutSecrets } from '../runner/agent-environment.js';
import { type Git, gitWith } from '../runner/git/git.js';
import { checkClone, readCloneName } from '../runner/git/repository.js';
import type { RepoOptions, SandboxOptions } from '../runner/options.js';
import { readAllProfiles } from '../runner/profiles.js';
import { trySandbox } from '../runner/sandbox/open.js';
import { callServer } from './call-server.js';
import { findRunnerFile, runSettings, type RunSettings } from './run-settings.js';

/** Checks `doorsill.yaml`, and what it names, if there is one here. It starts no agent, and runs none of its commands. */
export async function* examineRunnerFile(named: string | undefined): AsyncGenerator<Finding> {
  const git = gitWith(withoutSecrets(processEnvironment()), AbortSignal.timeout(60_000));
  let settings: RunSettings;
  try {
    const path = findRunnerFile(named);
    if (!path) return;
    settings = await runSettings({}, readRunnerFile(path), loadClientConfig(givenSettings()), git);
    await readAllProfiles(settings);
  } catch (error) {
    yield { check: runnerFileName, ...failure(messageOf(error), 'Correct that. docs/runner.md lists its keys.') };
    return;
  }
  const { repos = [], profiles = {}, inherits = [] } = settings;
  const unset = inherits.filter((name) => processEnvironment()[name] === undefined);
  yield {
    check: runnerFileName,
    ...(unset.length > 0
      ? warning(
          `env names ${unset.join(', ')}, which this shell does not have.`,
          'Set each where the runner is started.',
        )
      : ok(`Repositories: ${repos.length}. Profiles: ${Object.keys(profiles).length}.`)),
  };
  const { sandbox, agent } = settings;
  if (sandbox) yield await examineSandbox(settings, sandbox);
  else if ('acp' in agent && agent.allow?.includes('execute'))
    yield {
      check: 'Sandbox',
      ...warning('It is off, and the agent runs commands unasked, as you.', `Put sandbox: true in ${runnerFileName}.`),
    };

  const fix =
    'Make `git fetch` work for it without a prompt, as the user that runs the runner. If it is to use the git gateway, open that and start Doorsill.';
  for (const repo of repos) {
    // With no server to ask, only this machine's own credentials can be tried.
    const gateway = await callServer((client) => client.getGateway(repo.name)).catch(() => undefined);
    const viaGateway = gateway?.isOpen && {
      check: repo.name,
      ...(missingCopies(repo) ?? ok('It is reached through the git gateway.')),
    };
    if (viaGateway && (sandbox || repo.hasUsualUrl)) yield viaGateway;
    else if (sandbox && gateway?.isOpen === false)
      yield { check: repo.name, ...warning('A sandboxed agent cannot push to it.', gateway.reason) };
    else if (!isPattern(repo.name)) {
      const direct = await examine(repo.name, fix, () => examineRepo(git, repo));
      const isClone = repo.path !== undefined && (await readCloneName(git, repo.path).catch(() => undefined));
      yield (direct.status === 'failure' && isClone && viaGateway) || direct;
    }
  }
}

function examineSandbox(settings: RunSettings, sandbox: SandboxOptions): Promise<Finding> {
  return examine('Sandbox', `Mend that, or take sandbox out of ${runnerFileName}.`, async () => {
    await trySandbox(processEnvironment(), { ...settings, sandbox });
    return ok(
      `It runs here. Besides Doorsill and its model, the agent reaches ${sandbox.hosts.join(', ') || 'no host'}.`,
    );
  });
}

function missingCopies({ path = '', copy = [] }: RepoOptions): Verdict | undefined {
  const missing = copy.filter((file) => !existsSync(join(path, file)));
  return missing.length > 0
    ? failure(`${path} has no ${missing.join(', ')}.`, 'Make that there, or take it out of copy.')
    : undefined;
}

async function examineRepo(git: Git, { name, path, url = '', copy = [] }: RepoOptions): Promise<Verdict> {
  if (path === undefined) {
    await git('.', ['ls-remote', '--exit-code', '--', url, 'HEAD']);
    return ok('It can be cloned when it is first needed.');
  }
  const base = await checkClone(git, path);
  const missing = missingCopies({ name, path, copy });
  if (missing) return missing;
  const origin = await readCloneName(git, path);
  if (origin && !isSameRepo(origin, name))
    return warning(
      `${path} is a clone of ${origin}.`,
      'Correct the name or the path, unless the repository was renamed.',
    );
  return ok(`${path} reaches its origin, whose default branch is ${base}.`);
}
