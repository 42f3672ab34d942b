import { examine, failure, type Finding, ok, type Verdict, warning } from '../../operations/doctor/finding.js';
import type { Config } from '../../platform/settings/config.js';
import { openSecret, type SecretSource } from '../../platform/settings/secrets.js';
import { type AppState, type Grants, lacking, mainAppMusts, readApp, reviewAppNeeds } from './app.js';
import { createGitHub } from './client.js';
import { tokenCredentials } from './credentials.js';
import { laterEvents } from './events.js';
import { gatewayPermissions, missingPermissions } from './permissions.js';

const quietly = (): void => undefined;

export async function* examineGitHub({ github, publicUrl }: Config): AsyncGenerator<Finding> {
  const { apiUrl, reviewer, pat } = github;
  if (!github.enabled) {
    yield {
      check: 'GitHub',
      ...warning('No GitHub App is set, so agents hear of no review or check.', 'Run `doorsill setup`.'),
    };
  } else {
    const app = yield* examineApp('GitHub App', apiUrl, github, mainAppMusts);
    if (app) yield { check: 'GitHub App events', ...eventsOf(app, publicUrl) };
    if (app) yield { check: 'GitHub triggers', ...triggersOf(app, github) };
    if (app) yield { check: 'Git gateway', ...gatewayOf(app, github.gateway) };
  }
  if (reviewer.enabled) yield* examineApp('Review App', apiUrl, reviewer, reviewAppNeeds);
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
  needs: Grants,
): AsyncGenerator<Finding, AppState | undefined> {
  let app = undefined as AppState | undefined;
  yield examine(
    `${name} token`,
    `Generate a private key in the App's settings, and set ${privateKey.name} to it.`,
    async () => {
      app = await readApp(apiUrl, { appId, privateKey: openSecret(privateKey, quietly) });
      return ok(`GitHub knows it as ${app.slug}.`);
    },
  );
  if (!app) return undefined;

  const lacks = missingPermissions(app.permissions, needs.permissions).join(', ');
  const grant = `Add that under "Repository permissions" at ${app.permissionsUrl}. Each installation's owner must then accept it.`;
  yield {
    check: `${name} permissions`,
    ...(lacks ? failure(`It lacks ${lacks}.`, grant) : ok('It asks for all that it needs.')),
  };
  yield { check: `${name} installations`, ...installationsOf(app, needs) };
  return app;
}

/** An installation has what its owner last accepted, whatever the App has asked for since. */
function installationsOf(app: AppState, needs: Grants): Verdict {
  if (app.installations.length === 0)
    return failure('It is installed nowhere.', `Install it at ${app.html_url}/installations/new.`);
  const accept = lacking(app, needs) ? 'Once the App asks for it, accept' : 'Accept';
  const faults = app.installations.flatMap((installation) => {
    const { owner, html_url, suspended_at } = installation;
    if (suspended_at) return { detail: `It is suspended on ${owner}.`, fix: `Unsuspend it at ${html_url}.` };
    const lacks = lacking(installation, needs);
    return lacks ? { detail: `On ${owner} it lacks ${lacks}.`, fix: `${accept} the request at ${html_url}.` } : [];
  });
  if (faults.length === 0) return ok(`On ${app.installations.map(({ owner }) => owner).join(', ')}.`);
  return failure(faults.map(({ detail }) => detail).join(' '), faults.map(({ fix }) => fix).join(' '));
}

function triggersOf({ slug }: AppState, { triggers, triggerLabel }: Config['github']): Verdict {
  const ways = triggers.map((way) => (way === 'mentions' ? `mentioning @${slug}` : `adding the label ${triggerLabel}`));
  if (ways.length === 0) return ok('They are off, so nobody asks for work on GitHub. GITHUB_TRIGGERS turns them on.');
  return ok(`People with write access ask for work by ${ways.join(' or ')}.`);
}

function gatewayOf(app: AppState, setting: Config['github']['gateway']): Verdict {
  const { installations, permissions, permissionsUrl } = app;
  const mayPush = (granted: Grants): boolean =>
    missingPermissions(granted.permissions, gatewayPermissions).length === 0;
  const [open, closed] = [installations.filter(mayPush), installations.filter((one) => !mayPush(one))];
  const owners = (some: typeof installations): string => some.map(({ owner }) => owner).join(', ');

  if (setting === 'off') return ok('It is turned off, so runners push with their own credentials.');
  if (setting === 'auto' && open.length === 0)
    return ok('It is closed, so runners push with their own credentials. `doorsill setup --gateway` opens it.');
  if (!mayPush(app))
    return failure(
      'The App lacks "Contents: write".',
      `Add that at ${permissionsUrl}. Each installation's owner must then accept it.`,
    );
  if (closed.length > 0)
    return (setting === 'on' ? failure : warning)(
      `On ${owners(closed)} the App lacks "Contents: write".`,
      `Accept the request at ${closed.map(({ html_url }) => html_url).join(' and ')}.`,
    );
  if (permissions.workflows)
    return warning(
      'The App may change workflows, which Doorsill never does.',
      `Take "Workflows" away at ${permissionsUrl}.`,
    );
  return ok(`It is open for ${owners(open) || 'each repository that the App is installed on'}.`);
}

function eventsOf({ events, webhookUrl, html_url, permissionsUrl }: AppState, publicUrl: string | undefined): Verdict {
  const missing = mainAppMusts.events.filter((event) => !events.includes(event));
  if (missing.length > 0) return failure(`It does not hear ${missing.join(', ')}.`, `Subscribe at ${permissionsUrl}.`);
  const wanted = `${publicUrl ?? 'PUBLIC_URL'}/webhooks/github`;
  const setIt = `Set the webhook URL to ${wanted} in the settings of ${html_url}.`;
  if (!webhookUrl) return failure('Its webhook is off.', setIt);
  const later = laterEvents.filter((event) => !events.includes(event));
  if (later.length > 0)
    return warning(
      `It does not hear ${later.join(', ')}, so a failed check or a conflict is told later than it could be.`,
      `Subscribe at ${permissionsUrl}.`,
    );
  // A relay in between is unusual, but not wrong.
  return publicUrl && webhookUrl !== wanted
    ? warning(`They go to ${webhookUrl}.`, setIt)
    : ok(`They go to ${webhookUrl}.`);
}
