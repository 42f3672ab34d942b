import type { Config } from '../../platform/settings/config.js';
import { type AppStanding, type Grants, neededEvents, neededPermissions, readApp } from './app.js';
import { createGitHub } from './client.js';
import { tokenCredentials } from './credentials.js';
import { openSecret, type SecretSource } from '../../platform/settings/secrets.js';
import { examine, failure, type Finding, ok, type Verdict, warning } from '../../operations/doctor/finding.js';

const quietly = (): void => undefined;

export async function* examineGitHub({ github, publicUrl }: Config): AsyncGenerator<Finding> {
  const { apiUrl, reviewer, pat } = github;
  if (!github.enabled) {
    yield {
      check: 'GitHub',
      ...warning('No GitHub App is set, so agents hear of no review or check.', 'Run `doorsill setup`.'),
    };
  } else {
    const app = yield* examineApp('GitHub App', apiUrl, github, neededPermissions);
    if (app) yield { check: 'GitHub App events', ...eventsOf(app, publicUrl) };
  }
  if (reviewer.enabled) yield* examineApp('Review App', apiUrl, reviewer, { pull_requests: 'write' });
  if ('unset' in pat) return;
  yield examine('GitHub token', 'Make a new personal access token, and set GITHUB_PAT to it.', async () => {
    await createGitHub(apiUrl, () => tokenCredentials(openSecret(pat, quietly))).request({ repo: '', path: '/user' });
    return ok('GitHub takes it.');
  });
}

async function* examineApp(
  name: string,
  apiUrl: string,
  { appId, privateKey }: { appId: string; privateKey: SecretSource },
  needed: Record<string, string>,
): AsyncGenerator<Finding, AppStanding | undefined> {
  let app = undefined as AppStanding | undefined;
  yield examine(
    `${name} token`,
    `Generate a private key in the App's settings, and set ${privateKey.name} to it.`,
    async () => {
      app = await readApp(apiUrl, { appId, privateKey: openSecret(privateKey, quietly) });
      return ok(`GitHub knows it as ${app.slug}.`);
    },
  );
  if (!app) return undefined;

  const lacks = lacking(app, needed);
  const grant = `Grant that under "Permissions & events" in the settings of ${app.html_url}.`;
  yield {
    check: `${name} permissions`,
    ...(lacks ? failure(`It lacks ${lacks}.`, grant) : ok('It has all that it needs.')),
  };
  yield { check: `${name} installations`, ...installationsOf(app, lacks ? {} : needed) };
  return app;
}

function lacking({ permissions }: Grants, needed: Record<string, string>): string {
  return Object.entries(needed)
    .filter(([name, level]) => ![level, 'write', 'admin'].includes(permissions[name] ?? ''))
    .map(([name, level]) => `${level} on ${name}`)
    .join(', ');
}

function installationsOf({ installations, html_url }: AppStanding, needed: Record<string, string>): Verdict {
  if (installations.length === 0)
    return failure('It is installed nowhere.', `Install it at ${html_url}/installations/new.`);
  for (const installation of installations) {
    const owner = installation.account?.login ?? 'an enterprise';
    if (installation.suspended_at)
      return failure(`It is suspended on ${owner}.`, `Unsuspend it at ${installation.html_url}.`);
    const lacks = lacking(installation, needed);
    if (lacks)
      return failure(`On ${owner} it lacks ${lacks}.`, `Accept the new permissions at ${installation.html_url}.`);
  }
  return ok(`On ${installations.map(({ account }) => account?.login ?? 'an enterprise').join(', ')}.`);
}

function eventsOf({ events, webhookUrl, html_url }: AppStanding, publicUrl: string | undefined): Verdict {
  const missing = neededEvents.filter((event) => !events.includes(event));
  if (missing.length > 0)
    return failure(
      `It does not hear ${missing.join(', ')}.`,
      `Subscribe under "Permissions & events" in the settings of ${html_url}.`,
    );
  const wanted = `${publicUrl ?? 'PUBLIC_URL'}/webhooks/github`;
  const setIt = `Set the webhook URL to ${wanted} in the settings of ${html_url}.`;
  if (!webhookUrl) return failure('Its webhook is off.', setIt);
  // A relay in between is unusual, but not wrong.
  return publicUrl && webhookUrl !== wanted
    ? warning(`They go to ${webhookUrl}.`, setIt)
    : ok(`They go to ${webhookUrl}.`);
}
