import type { Config } from '../platform/settings/config.js';
import { messageOf, Refusal } from '../platform/failures.js';
import type { ForgeReader, ForgeReaders } from '../providers/reader.js';
import type { ForgeWriter } from '../providers/writer.js';
import { OperatorError } from '../platform/operator-error.js';
import type { Provider } from '../providers/webhook.js';
import { createGitHub, type GitHub } from '../providers/github/client.js';
import { appCredentials, readPrivateKey, tokenCredentials } from '../providers/github/credentials.js';
import { createGitHubReader } from '../providers/github/reader.js';
import { createGitHubWriter } from '../providers/github/writer.js';
import { type AppUser, appUserLookup } from '../providers/linear/app-user.js';
import { type AskLinear, createAsker } from '../providers/linear/ask.js';
import { type CallLinear, createLinearCaller } from '../providers/linear/client.js';
import { createLinearReader } from '../providers/linear/reader.js';
import { createLinearWriter } from '../providers/linear/writer.js';
import { openSecret, type SecretSource } from '../platform/settings/secrets.js';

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
