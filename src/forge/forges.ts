import type { Config } from '../config.js';
import { messageOf, Refusal } from '../domain/failures.js';
import type { ForgeReader, ForgeReaders } from '../domain/forge/reader.js';
import type { ForgeWriter } from '../domain/forge/write.js';
import { OperatorError } from '../domain/operator-error.js';
import type { Provider } from '../domain/webhooks.js';
import { createGitHub, type GitHub } from '../github/client.js';
import { appCredentials, readPrivateKey, tokenCredentials } from '../github/credentials.js';
import { createGitHubReader } from '../github/reader.js';
import { createGitHubWriter } from '../github/writer.js';
import { type AppUser, appUserLookup } from '../linear/app-user.js';
import { type AskLinear, createAsker } from '../linear/ask.js';
import { type CallLinear, createLinearCaller } from '../linear/client.js';
import { createLinearReader } from '../linear/reader.js';
import { createLinearWriter } from '../linear/writer.js';
import { openSecret, type SecretSource } from '../secrets.js';

export interface Forge {
  reader: ForgeReader;
  writer: ForgeWriter;
}

/** This process's clients for Linear and GitHub. */
export interface Forges {
  linear: CallLinear;
  askLinear: AskLinear;
  linearAppUser(): Promise<AppUser>;
  github: GitHub | undefined;
  /** Where agents can read and write. */
  open: Partial<Record<Provider, Forge>>;
  /** Where they can also subscribe. A personal token brings no webhooks. */
  readers: ForgeReaders;
}

type Warn = (message: string) => void;

export async function openForges(config: Config, warn: Warn): Promise<Forges> {
  const linear = createLinearCaller({ ...config.linear, clientSecret: openSecret(config.linear.clientSecret, warn) });
  const askLinear = createAsker(linear);
  const linearAppUser = appUserLookup(linear);
  const open: Forges['open'] = {};
  if (config.linear.enabled) {
    open.linear = {
      reader: createLinearReader(askLinear, linearAppUser),
      writer: createLinearWriter(linear, askLinear),
    };
  }

  const { apiUrl, enabled, pat, reviewer: second, trustedAuthors } = config.github;
  const byToken = 'unset' in pat ? undefined : createGitHub(apiUrl, () => tokenCredentials(openSecret(pat, warn)));
  const github = enabled ? await openApp(apiUrl, config.github, warn) : byToken;
  if (github) {
    const reviewer = second.enabled ? await openApp(apiUrl, second, warn) : github;
    open.github = {
      reader: createGitHubReader(github, reviewer, trustedAuthors),
      writer: createGitHubWriter(github, reviewer),
    };
  }
  const readers = {
    ...(open.linear && { linear: open.linear.reader }),
    ...(enabled && { github: open.github?.reader }),
  };
  return { linear, askLinear, linearAppUser, github, open, readers };
}

async function openApp(apiUrl: string, app: { appId: string; privateKey: SecretSource }, warn: Warn): Promise<GitHub> {
  const privateKey = openSecret(app.privateKey, warn);
  await readPrivateKey(privateKey).catch((error: unknown) => {
    throw new OperatorError(messageOf(error));
  });
  return createGitHub(apiUrl, (octokit) => appCredentials({ appId: app.appId, privateKey }, octokit));
}

const missingApps: Record<Provider, string> = {
  github: 'no GitHub App. An admin can set GITHUB_APP_ID, GITHUB_APP_PRIVATE_KEY and GITHUB_WEBHOOK_SECRET.',
  linear: 'no Linear app. An admin can set LINEAR_OAUTH_CLIENT_ID, its secret and LINEAR_WEBHOOK_SIGNING_SECRET.',
};

/** A provider's entry in `readers` or `open`. Refuses one that is not configured. */
export function configured<Entry>(entries: Partial<Record<Provider, Entry>>, provider: Provider): Entry {
  const entry = entries[provider];
  if (!entry) throw new Refusal('invalid', `provider: This Doorsill has ${missingApps[provider]}`);
  return entry;
}

export function githubOf({ github }: Forges): GitHub {
  return configured({ github }, 'github');
}
