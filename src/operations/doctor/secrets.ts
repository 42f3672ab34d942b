import { stat } from 'node:fs/promises';
import type { Config } from '../../platform/settings/config.js';
import { openSecret } from '../../platform/settings/secrets.js';
import { examine, failure, type Finding, ok } from './finding.js';

export async function* examineSecrets(
  { adminToken, linear, github }: Config,
  envFile: string,
): AsyncGenerator<Finding> {
  const file = await stat(envFile).catch(() => undefined);
  if (file?.isFile()) {
    const verdict =
      file.mode & 0o077 ? failure(`Others can open ${envFile}.`, `Run \`chmod 600\` on it.`) : ok(envFile);
    yield { check: 'Settings file', ...verdict };
  }

  const { privateKey, webhookSecret, reviewer, pat } = github;
  for (const source of [
    adminToken,
    linear.clientSecret,
    linear.webhookSecret,
    linear.signIn?.clientSecret,
    privateKey,
    webhookSecret,
    reviewer.privateKey,
    pat,
  ]) {
    if (!source || 'unset' in source) continue;
    yield examine(source.name, `Make ${source.name}_FILE name a file that this user can read.`, async () => {
      const value = await openSecret(source, () => undefined).read();
      if (source === adminToken && value.length < 16)
        return failure('It is short enough to guess.', 'Use the output of `openssl rand -hex 32`.');
      return ok('file' in source ? 'Read from its file.' : 'Set.');
    });
  }
}
