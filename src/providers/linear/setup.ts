import { log } from '@clack/prompts';
import type { SetupFlags } from '../../operations/setup/flags.js';
import { ask } from '../../operations/setup/interview.js';
import type { SavedSettings } from '../../operations/setup/saved-settings.js';
import { messageOf } from '../../platform/failures.js';
import { appUserLookup } from './app-user.js';
import { type CallLinear, createLinearCaller } from './client.js';
import { oneWord, printFormLink } from './setup-form.js';
import { describeTeams, howToGrantTeams, readTeamKeys } from './teams.js';

/** As the API names each, and as the form does. */
const webhookCategories = {
  AgentSessionEvent: 'Agent session events',
  Issue: 'Issues',
  Comment: 'Comments',
  AppUserNotification: 'Inbox notifications',
  PermissionChange: 'Permission changes',
  OAuthAuthorization: 'OAuth authorization events',
};

export async function setUpLinear(flags: SetupFlags, settings: SavedSettings, publicUrl: string): Promise<void> {
  const { apiUrl, webUrl } = settings.config.linear;
  const knownId = settings.all.LINEAR_OAUTH_CLIENT_ID;
  if (!knownId && !flags.linearClientId) explainForm(webUrl, publicUrl);

  const clientId = await ask(
    { message: 'Client ID', flag: '--linear-client-id', given: flags.linearClientId, known: knownId },
    oneWord('client ID'),
  );
  const secretName = 'LINEAR_OAUTH_CLIENT_SECRET';
  const { clientSecret, linear, user } = await ask(
    {
      message: 'Client secret',
      flag: '--linear-client-secret',
      given: flags.linearClientSecret,
      known: await settings.read(secretName),
      isSecret: true,
    },
    async (text) => {
      const secret = { name: secretName, read: async () => oneWord('client secret')(text) };
      await secret.read();
      const linear = createLinearCaller({ apiUrl, clientId, clientSecret: secret });
      const user = await appUserLookup(linear)().catch((error: unknown) => {
        // Linear does not say which of the two is wrong, and only the secret is asked for again.
        throw new Error(`${messageOf(error)}\nIf the ID is the wrong one, stop and pass --linear-client-id.`);
      });
      return { clientSecret: text, linear, user };
    },
  );
  log.success(`Linear gave a token, and knows the app as @${user.displayName ?? user.id}.`);

  const signingName = 'LINEAR_WEBHOOK_SIGNING_SECRET';
  const signingSecret = await ask(
    {
      message: 'Webhook signing secret',
      flag: '--linear-webhook-secret',
      given: flags.linearWebhookSecret,
      known: await settings.read(signingName),
      isSecret: true,
    },
    (text) => {
      if ([clientId, clientSecret].includes(text))
        throw new Error("That is the client's ID or secret. The signing secret is further down, under Webhooks.");
      return oneWord('signing secret')(text);
    },
  );
  // Only a webhook can prove it.
  if (!signingSecret.startsWith('lin_wh_'))
    log.warn('Signing secrets usually begin with lin_wh_, and this one does not.');
  await settings.save({ LINEAR_OAUTH_CLIENT_ID: clientId, [secretName]: clientSecret, [signingName]: signingSecret });
  await tellTeams(linear);
  // An installation that has been running keeps its ways.
  if (!knownId && !settings.all.LINEAR_BLOCKERS) {
    await settings.save({ LINEAR_BLOCKERS: 'wait' });
    log.message('A delegated issue waits for its blockers. LINEAR_BLOCKERS=ignore turns that off.');
  }
}

/** Only advice, so a list that Linear does not give stops nothing. */
async function tellTeams(linear: CallLinear): Promise<void> {
  try {
    const keys = await readTeamKeys(linear);
    log[keys.length > 0 ? 'success' : 'warn'](describeTeams(keys));
  } catch (error) {
    log.warn(`The app's teams could not be listed. ${messageOf(error)}`);
  }
  log.message(howToGrantTeams);
}

function explainForm(webUrl: string, publicUrl: string): void {
  printFormLink(webUrl, publicUrl, {
    name: 'Doorsill',
    callbackUrl: `${publicUrl}/`,
    parameters: [
      ['oauth.grant_types', 'client_credentials'],
      ['webhook.enabled', 'true'],
      ['webhook.url', `${publicUrl}/webhooks`],
      ...Object.keys(webhookCategories).map((category): [string, string] => ['webhook.resourceTypes', category]),
    ],
  });
  log.message(`Check that the form has these values, and create the app:

  Application name    Doorsill, or what people should delegate to
  Callback URL        ${publicUrl}/
  Public              off
  Client credentials  on
  Webhooks            on
  Webhook URL         ${publicUrl}/webhooks
  Categories          ${Object.values(webhookCategories).join(`\n${' '.repeat(22)}`)}

Its page then shows the three values that are asked for next.`);
}
