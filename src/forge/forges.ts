import type { Config } from '../config.js';
import { messageOf, Refusal } from '../domain/failures.js';
import type { ForgeReader, ForgeReaders } from '../domain/forge/reader.js';
import { OperatorError } from '../domain/operator-error.js';
import type { Provider } from '../domain/webhooks.js';
import { createGitHub } from '../github/client.js';
import { appCredentials, readPrivateKey } from '../github/credentials.js';
import { createGitHubReader } from '../github/reader.js';
import { appUserLookup } from '../linear/app-user.js';
import { createAsker } from '../linear/ask.js';
import { type CallLinear, createLinearCaller } from '../linear/client.js';
import { createLinearReader } from '../linear/reader.js';
import { openSecret } from '../secrets.js';

/** This process's clients for Linear and GitHub. */
export interface Forges {
  linear: CallLinear;
  linearAppUserId(): Promise<string>;
  readers: ForgeReaders;
}

export async function openForges(config: Config, warn: (message: string) => void): Promise<Forges> {
  const linear = createLinearCaller({ ...config.linear, clientSecret: openSecret(config.linear.clientSecret, warn) });
  const ask = createAsker(linear);
  const linearAppUserId = appUserLookup(ask);
  const readers: ForgeReaders = {};
  if (config.linear.enabled) readers.linear = createLinearReader(ask, linearAppUserId);

  if (config.github.enabled) {
    const app = { appId: config.github.appId, privateKey: openSecret(config.github.privateKey, warn) };
    await readPrivateKey(app.privateKey).catch((error: unknown) => {
      throw new OperatorError(messageOf(error));
    });
    readers.github = createGitHubReader(createGitHub(config.github.apiUrl, (octokit) => appCredentials(app, octokit)));
  }
  return { linear, linearAppUserId, readers };
}

const missingApps: Record<Provider, string> = {
  github: 'no GitHub App. An admin can set GITHUB_APP_ID, GITHUB_APP_PRIVATE_KEY and GITHUB_WEBHOOK_SECRET.',
  linear: 'no Linear app. An admin can set LINEAR_OAUTH_CLIENT_ID, its secret and LINEAR_WEBHOOK_SIGNING_SECRET.',
};

export function readerFor(readers: ForgeReaders, provider: Provider): ForgeReader {
  const reader = readers[provider];
  if (!reader) throw new Refusal('invalid', `provider: This Doorsill has ${missingApps[provider]}`);
  return reader;
}
