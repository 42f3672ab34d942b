import type { SetupFlags } from '../operations/setup/flags.js';
import { processEnvironment } from '../platform/settings/config.js';
import { withoutSecrets } from '../runner/agent-environment.js';
import { gitWith } from '../runner/git/git.js';
import { readCloneName } from '../runner/git/repository.js';
import { trySandbox } from '../runner/sandbox/open.js';
import { setup } from '../wiring/setup.js';

export function runSetup(flags: SetupFlags): Promise<void> {
  const git = gitWith(withoutSecrets(processEnvironment()), new AbortController().signal);
  return setup(flags, {
    nameOfClone: (path) => readCloneName(git, path),
    trySandbox: () => trySandbox(processEnvironment()),
  });
}
