import { log } from '@clack/prompts';
import { messageOf } from '../../platform/failures.js';
import { appUserLookup } from './app-user.js';
import { createLinearCaller } from './client.js';
import type { SetupFlags } from '../../operations/setup/flags.js';
import { ask } from '../../operations/setup/interview.js';
import type { SavedSettings } from '../../operations/setup/saved-settings.js';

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
  const { clientSecret, user } = await ask(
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
      const lookUp = appUserLookup(createLinearCaller({ apiUrl, clientId, clientSecret: secret }));
      const user = await lookUp().catch((error: unknown) => {
        // Linear does not say which of the two is wrong, and only the secret is asked for again.
        throw new Error(`${messageOf(error)}\nIf the ID is the wrong one, stop and pass --linear-client-id.`);
      });
      return { clientSecret: text, user };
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
}

function oneWord(what: string): (text: string) => string {
  return (text) => {
    if (/^[\w.+/=-]{8,200}$/.test(text)) return text;
    throw new Error(`That is not a ${what}. Use the copy button beside it, on the app's page in Linear.`);
  };
}

function explainForm(webUrl: string, publicUrl: string): void {
  const filledIn = new URLSearchParams([
    ['distribution', 'private'],
    ['developer.name', 'Doorsill'],
    ['oauth.client_name', 'Doorsill'],
    ['oauth.client_uri', publicUrl],
    ['oauth.redirect_uris', `${publicUrl}/`],
    ['oauth.grant_types', 'authorization_code'],
    ['oauth.grant_types', 'client_credentials'],
    ['webhook.enabled', 'true'],
    ['webhook.url', `${publicUrl}/webhooks`],
    ...Object.keys(webhookCategories).map((category): [string, string] => ['webhook.resourceTypes', category]),
  ]);
  log.step('As a Linear admin, open this link. It fills in the form for a new application.');
  // Bare, so that it can be copied whole.
  console.log(`\n${webUrl}/settings/api/applications/new?${filledIn.toString()}\n`);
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
