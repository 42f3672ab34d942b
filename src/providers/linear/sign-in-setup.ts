import { log } from '@clack/prompts';
import type { SetupFlags } from '../../operations/setup/flags.js';
import { ask, atTerminal, confirm } from '../../operations/setup/interview.js';
import type { SavedSettings } from '../../operations/setup/saved-settings.js';
import { messageOf, Refusal } from '../../platform/failures.js';
import { OperatorError } from '../../platform/operator-error.js';
import { oneWord, printFormLink } from './setup-form.js';
import { checkSignInApp, signInCallbackUrl } from './sign-in-check.js';

const idName = 'LINEAR_SIGN_IN_CLIENT_ID';
const secretName = 'LINEAR_SIGN_IN_CLIENT_SECRET';

interface Credentials {
  clientId: string;
  clientSecret: string;
}

/** The step is optional, so it fails a script only if that script's flags ask for it. */
export async function setUpSignIn(
  flags: SetupFlags,
  settings: SavedSettings,
  { publicUrl, mayOffer }: { publicUrl: string; mayOffer: boolean },
): Promise<void> {
  async function connect(): Promise<void> {
    const { clientId, clientSecret } = await findApp(flags, settings, publicUrl);
    await settings.save({ [idName]: clientId, [secretName]: clientSecret });
  }

  if (isGiven(flags) && flags.linearSignIn === false)
    throw new OperatorError("--no-linear-sign-in cannot go with the sign-in app's ID or secret. Leave one out.");
  if (isGiven(flags) || flags.linearSignIn) return connect();
  if (!flags.linear || flags.linearSignIn === false) return;

  if ([idName, secretName, `${secretName}_FILE`].some((name) => settings.all[name]?.trim())) {
    if (atTerminal()) return connect();
    await findApp(flags, settings, publicUrl).catch((error: unknown) =>
      log.warn(`Sign in with Linear will not work as it is set. ${messageOf(error)}`),
    );
    return;
  }
  log.message(`Sign in with Linear is optional. It lets your workspace's members into the web app.
Without it, each needs a link from \`doorsill user add\`.
It takes a second Linear app, since signing in through the first could revoke the agent's token.`);
  if (mayOffer && (await confirm('Set up Sign in with Linear?', false))) return connect();
  log.message('To add it later, run `doorsill setup --linear-sign-in`.');
}

const isGiven = (flags: SetupFlags): boolean =>
  (flags.linearSignInClientId ?? flags.linearSignInClientSecret) !== undefined;

/** Linear does not say which of the ID and secret is wrong, so a person is asked for both again. */
async function findApp(flags: SetupFlags, settings: SavedSettings, publicUrl: string): Promise<Credentials> {
  const { apiUrl, webUrl } = settings.config.linear;
  const agentsId = settings.all.LINEAR_OAUTH_CLIENT_ID;
  if (!agentsId)
    throw new OperatorError("Sign in with Linear needs the agent's Linear app first. Leave out --no-linear.");
  let known: Partial<Credentials> = await savedApp(flags, settings);
  if (!flags.linearSignInClientId && (!known.clientId || known.clientId === agentsId)) explainForm(webUrl, publicUrl);

  for (; ; known = {}) {
    const { clientId, clientSecret } = await askForApp(flags, settings, known);
    try {
      const secret = { name: secretName, read: async () => clientSecret };
      await checkSignInApp({ apiUrl, clientId, clientSecret: secret }, publicUrl);
      log.success("Linear did not refuse the sign-in app's ID and secret.");
    } catch (error) {
      if (!(error instanceof Refusal)) {
        log.warn(`The sign-in app's ID and secret could not be checked. ${messageOf(error)}`);
      } else if (atTerminal() && !isGiven(flags)) {
        log.error(`${error.message} Copy both again.`);
        continue;
      } else {
        throw new OperatorError(
          `${error.message} Copy both again, and pass --linear-sign-in-client-id and --linear-sign-in-client-secret.`,
        );
      }
    }
    log.message(`Only a sign-in proves the rest: once Doorsill has started, try it at ${publicUrl}
The app's callback URL must be ${signInCallbackUrl(publicUrl)}`);
    return { clientId, clientSecret };
  }
}

async function savedApp(flags: SetupFlags, settings: SavedSettings): Promise<Partial<Credentials>> {
  const clientId = settings.all[idName] || undefined;
  const isAnotherApp = clientId && (flags.linearSignInClientId ?? clientId) !== clientId;
  // The file's secret is of no use to another app. One in the environment stands in for the flag.
  if (isAnotherApp && !settings.isInEnvironment(secretName)) return {};
  return { clientId, clientSecret: await settings.read(secretName) };
}

async function askForApp(
  flags: SetupFlags,
  settings: SavedSettings,
  known: Partial<Credentials>,
): Promise<Credentials> {
  const agentsValues = [
    settings.all.LINEAR_OAUTH_CLIENT_ID,
    await settings.read('LINEAR_OAUTH_CLIENT_SECRET'),
    await settings.read('LINEAR_WEBHOOK_SIGNING_SECRET'),
  ];
  function ofSecondApp(what: string, text: string): string {
    if (agentsValues.includes(text))
      throw new Error("That belongs to the agent's app, whose token a sign-in could revoke. Use a second app.");
    return oneWord(what)(text);
  }

  const clientId = await ask(
    {
      message: "The sign-in app's client ID",
      flag: '--linear-sign-in-client-id',
      given: flags.linearSignInClientId,
      known: known.clientId,
    },
    (text) => ofSecondApp('client ID', text),
  );
  const clientSecret = await ask(
    {
      message: "The sign-in app's client secret",
      flag: '--linear-sign-in-client-secret',
      given: flags.linearSignInClientSecret,
      known: known.clientSecret,
      isSecret: true,
    },
    (text) => {
      if (text === clientId) throw new Error('That is the client ID. The secret is below it.');
      return ofSecondApp('client secret', text);
    },
  );
  return { clientId, clientSecret };
}

function explainForm(webUrl: string, publicUrl: string): void {
  const form = { name: 'Doorsill sign-in', callbackUrl: signInCallbackUrl(publicUrl), parameters: [] };
  printFormLink(webUrl, publicUrl, form);
  log.message(`Check that the form has these values, and create the app in the same workspace:

  Application name    ${form.name}
  Callback URL        ${form.callbackUrl}
  Public              off
  Client credentials  off
  Webhooks            off

Its page then shows the two values that are asked for next.`);
}
