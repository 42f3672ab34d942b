import { readFile } from 'node:fs/promises';
import { log } from '@clack/prompts';
import type { SetupFlags } from '../../operations/setup/flags.js';
import { ask, atTerminal, confirm } from '../../operations/setup/interview.js';
import type { SavedSettings } from '../../operations/setup/saved-settings.js';
import { messageOf } from '../../platform/failures.js';
import { OperatorError } from '../../platform/operator-error.js';
import { type AppState, type Grants, lacking, mainAppNeeds, readApp, withGateway } from './app.js';
import { createAppByManifest } from './manifest-flow.js';

const keyName = 'GITHUB_APP_PRIVATE_KEY';

export async function setUpGitHub(
  flags: SetupFlags,
  settings: SavedSettings,
  { publicUrl, mayOffer }: { publicUrl: string; mayOffer: boolean },
): Promise<void> {
  const hasApp = flags.githubAppId ?? settings.all.GITHUB_APP_ID;
  if (!hasApp && !(await confirm('Create a GitHub App, so that agents hear of reviews and checks?', true))) return;
  const needs = (await chooseGateway(flags, settings, { mayAsk: !hasApp || mayOffer })) ? withGateway : mainAppNeeds;
  const isNew = !settings.all.GITHUB_APP_ID;
  if (!hasApp) await createApp(flags, settings, publicUrl, needs);
  const app = await checkApp(flags, settings);
  if (isNew && !settings.all.GITHUB_TRIGGERS) await settings.save({ GITHUB_TRIGGERS: 'mentions,label' });
  const { slug, html_url, installations } = app;
  log.success(`GitHub knows the App as ${slug}.`);
  const [triggers, { triggerLabel }] = [settings.all.GITHUB_TRIGGERS ?? '', settings.config.github];
  if (triggers.includes('mentions')) log.message(`People with write access can ask for work there with @${slug}.`);
  if (triggers.includes('label'))
    log.message(`Adding the label ${triggerLabel} asks for work. GITHUB_TRIGGER_LABEL names another.`);
  const lacks = [app, ...installations].map((granted) => lacking(granted, needs)).find(Boolean);
  if (lacks) log.warn(`It lacks ${lacks}. \`doorsill doctor\` says where to grant that.`);
  if (installations.length === 0)
    log.step(`Install it on the repositories that agents work in: ${html_url}/installations/new`);
}

/** A script that does not say gets no more permissions than before. */
async function chooseGateway(
  flags: SetupFlags,
  settings: SavedSettings,
  { mayAsk }: { mayAsk: boolean },
): Promise<boolean> {
  let isWanted = flags.gateway;
  if (isWanted === undefined && settings.config.github.gateway === 'auto' && mayAsk && atTerminal()) {
    log.message(`With the git gateway, agents need no git credentials, and each topic can push only to its own branches.
A sandboxed agent has no other way to push. For that the App needs write on Contents, so whoever
holds its private key could push to any branch that you have not protected.`);
    isWanted = await confirm('Use the git gateway?', true);
  }
  if (isWanted !== undefined) await settings.save({ GITHUB_GATEWAY: isWanted ? 'on' : 'off' });
  return settings.config.github.gateway === 'on';
}

async function createApp(flags: SetupFlags, settings: SavedSettings, publicUrl: string, needs: Grants): Promise<void> {
  const { apiUrl, webUrl } = settings.config.github;
  const organisation = await ask(
    {
      message: 'The GitHub organisation that owns your repositories',
      flag: '--github-org',
      given: flags.githubOrg,
      suggestion: '@me',
    },
    (text) => {
      const name = /^(?:https?:\/\/[^/]+\/(?:orgs\/)?)?([\w-]{1,39}|@me)\/?$/.exec(text)?.[1];
      if (!name) throw new Error('Give its name, such as acme, or @me for your own account.');
      return name === '@me' ? undefined : name;
    },
  );
  const suggestion = `doorsill-${organisation ?? new URL(publicUrl).hostname.split('.')[0]}`.slice(0, 34);
  const name = await ask(
    {
      message: "The App's name, which no other App on GitHub may have",
      flag: '--github-app-name',
      given: flags.githubAppName,
      suggestion,
    },
    (text) => {
      if (text === '' || text.length > 34) throw new Error('GitHub allows 1 to 34 characters.');
      return text;
    },
  );
  await createAppByManifest({
    apiUrl,
    formUrl: `${webUrl}${organisation ? `/organizations/${organisation}` : ''}/settings/apps/new`,
    name,
    publicUrl,
    needs,
    port: flags.callbackPort,
    invite(url) {
      const { port } = new URL(url);
      log.step(`Open ${url} and confirm on GitHub.`);
      log.message(
        `If your browser is on another machine, first run there: ssh -L ${port}:127.0.0.1:${port} THIS_MACHINE\nWaiting…`,
      );
    },
    keep: ({ id, pem, webhook_secret }) =>
      settings.save({ GITHUB_APP_ID: String(id), [keyName]: pem.trim(), GITHUB_WEBHOOK_SECRET: webhook_secret }),
  });
}

async function checkApp(flags: SetupFlags, settings: SavedSettings): Promise<AppState> {
  const appId = flags.githubAppId ?? settings.all.GITHUB_APP_ID ?? '';
  const signIn = async (pem: string): Promise<{ pem: string; app: AppState }> => ({
    pem,
    app: await readApp(settings.config.github.apiUrl, { appId, privateKey: { name: keyName, read: async () => pem } }),
  });

  const knownKey = flags.githubPrivateKeyFile ? undefined : await settings.read(keyName);
  const kept = knownKey && (await signIn(knownKey).catch((error: unknown) => log.error(messageOf(error))));
  const { pem, app } =
    kept ||
    (await ask(
      {
        message: "The path of the App's .pem file",
        flag: '--github-private-key-file',
        given: flags.githubPrivateKeyFile,
      },
      async (path) => signIn((await readFile(path, 'utf8')).trim()),
    ));
  const webhookSecret = await ask(
    {
      message: "The App's webhook secret",
      flag: '--github-webhook-secret',
      given: flags.githubWebhookSecret,
      known: await settings.read('GITHUB_WEBHOOK_SECRET'),
      isSecret: true,
    },
    (text) => {
      if (text === '') throw new OperatorError("Set one in the App's settings, and give the same here.");
      return text;
    },
  );
  await settings.save({ GITHUB_APP_ID: appId, [keyName]: pem, GITHUB_WEBHOOK_SECRET: webhookSecret });
  return app;
}
