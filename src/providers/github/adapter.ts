import { messageOf } from '../../platform/failures.js';
import { OperatorError } from '../../platform/operator-error.js';
import type { Config } from '../../platform/settings/config.js';
import { openSecret, type SecretSource } from '../../platform/settings/secrets.js';
import type { OriginAdapter } from '../../status/origin-adapter.js';
import type { CodeHost } from '../code-host.js';
import type { Forge } from '../forges.js';
import type { GitHost } from '../git-host.js';
import type { ForgeReader } from '../reader.js';
import type { WebhookLog } from '../webhook-log.js';
import { openPullsFrom, pullsOpenedSince } from './branch-pulls.js';
import { readCheckLog } from './check-log.js';
import { createGitHub, createOctokit, type GitHub } from './client.js';
import { pullsOfCommit } from './commit-pulls.js';
import { appCredentials, type AppCredentials, readPrivateKey, tokenCredentials } from './credentials.js';
import { githubFiles } from './files.js';
import { createGitHost } from './git-host.js';
import { listRepositories } from './list-repositories.js';
import { readMergeability } from './mergeability.js';
import { forkerOf } from './normalise.js';
import { createGitHubReader } from './reader.js';
import { listReviewThreads, resolveReviewThread } from './review-threads.js';
import { appSlug } from './slug.js';
import { readHeadBranch, setBase } from './stacking.js';
import { githubThreadOrigin } from './thread-origin.js';
import type { TriggerSettings } from './triggers.js';
import { githubWebhookLog } from './webhook-log.js';
import { createGitHubWriter } from './writer.js';

type Warn = (message: string) => void;

export interface GitHubAdapter extends Forge, CodeHost {
  git?: GitHost;
  /** These need an App. */
  origin?: OriginAdapter;
  webhookLog?: WebhookLog;
  triggers?: TriggerSettings;
}

/** Undefined with neither an App nor a personal token. */
export async function openGitHub(config: Config['github'], warn: Warn): Promise<GitHubAdapter | undefined> {
  const { apiUrl, webUrl, enabled, pat, trustedAuthors } = config;
  const byToken = 'unset' in pat ? undefined : createGitHub(apiUrl, () => tokenCredentials(openSecret(pat, warn)));
  const app = enabled ? await openApp(apiUrl, config, warn) : undefined;
  const github = app?.github ?? byToken;
  if (!github) return undefined;
  const reviewer = config.reviewer.enabled ? (await openApp(apiUrl, config.reviewer, warn)).github : github;
  const reader = createGitHubReader(github, reviewer, trustedAuthors);
  return {
    reader,
    ...(app && asOrigin(config, app, reader)),
    writer: createGitHubWriter(github, reviewer),
    files: githubFiles(github, webUrl),
    // An App's own account needs no installation to read.
    ping: () => (app ? github.accountPath() : github.request({ repo: '', path: '/user' })),
    git: app && config.gateway !== 'off' ? createGitHost(github, app.credentials, webUrl) : undefined,
    hostname: new URL(webUrl).hostname,
    listRepositories: async (owner) => (enabled ? listRepositories(github, owner) : []),
    openPullsFrom: ({ id, repo }, branch) => openPullsFrom(github, { id, full_name: repo }, branch),
    pullsOpenedSince: ({ id, repo }, since, tally) => pullsOpenedSince(github, { id, full_name: repo }, since, tally),
    async forkersOfCommit({ id, repo }, sha) {
      // GitHub can list other repositories' pull requests too.
      const pulls = (await pullsOfCommit(github, repo, sha)).filter(({ base }) => base?.repo?.id === id);
      return pulls.map((pull) => (pull.merged_at ? undefined : forkerOf(id, pull)));
    },
    readMergeability: (cursors) => readMergeability(github, cursors),
    readHeadBranch: (repo, number) => readHeadBranch(github, repo, number),
    setBase: (repo, number, base) => setBase(github, repo, number, base),
    listReviewThreads: (pull) => listReviewThreads(github, pull),
    resolveThread: (repo, thread) => resolveReviewThread(github, repo, thread),
    readCheckLog: (repo, id, vetCommit) => readCheckLog(github, repo, id, vetCommit),
  };
}

/** The origin is there with triggers off too, since a thread may still await its answer. */
function asOrigin(
  config: Config['github'],
  { github, credentials }: Awaited<ReturnType<typeof openApp>>,
  reader: ForgeReader,
): Pick<GitHubAdapter, 'origin' | 'webhookLog' | 'triggers'> {
  const slug = appSlug(credentials);
  const triggers = { triggers: config.triggers, triggerLabel: config.triggerLabel, slug: () => slug.known() };
  return {
    origin: githubThreadOrigin(github, reader, slug),
    webhookLog: githubWebhookLog(credentials, triggers),
    triggers,
  };
}

async function openApp(
  apiUrl: string,
  app: { appId: string; privateKey: SecretSource },
  warn: Warn,
): Promise<{ github: GitHub; credentials: AppCredentials }> {
  const privateKey = openSecret(app.privateKey, warn);
  await readPrivateKey(privateKey).catch((error: unknown) => {
    throw new OperatorError(messageOf(error));
  });
  const credentials = appCredentials({ appId: app.appId, privateKey }, createOctokit(apiUrl));
  return { github: createGitHub(apiUrl, () => credentials), credentials };
}
