import { examine, failure, type Finding, ok, warning } from '../../operations/doctor/finding.js';
import { messageOf, Refusal } from '../../platform/failures.js';
import { OperatorError } from '../../platform/operator-error.js';
import { type Config, type Environment, loadConfig } from '../../platform/settings/config.js';
import { openSecret } from '../../platform/settings/secrets.js';
import { checkSignInApp, signInCallbackUrl } from './sign-in-check.js';

const check = 'Sign in with Linear';
const setUp = 'Run `doorsill setup --linear-sign-in`';

/** Sign-in that is half set up stops a server. Here it is one finding, so that the other checks still run. */
export function loadDespiteSignIn(settings: Environment): { config: Config; signInFault?: Finding } {
  try {
    return { config: loadConfig(settings) };
  } catch (error) {
    if (!(error instanceof OperatorError)) throw error;
    const others = Object.entries(settings).filter(([name]) => !name.startsWith('LINEAR_SIGN_IN_'));
    const fix = `Doorsill will not start like this. ${setUp}, or unset LINEAR_SIGN_IN_* to do without.`;
    return { config: loadConfig(Object.fromEntries(others)), signInFault: { check, ...failure(error.message, fix) } };
  }
}

export async function* examineSignIn({ linear, publicUrl }: Config): AsyncGenerator<Finding> {
  if (!linear.enabled || !publicUrl) return;
  if (!linear.signIn) {
    yield { check, ...ok(`It is not set up, so people sign in by one-time links. ${setUp} to add it.`) };
    return;
  }
  const clientSecret = openSecret(linear.signIn.clientSecret, () => undefined);
  // A secret that cannot be read has a finding of its own.
  if (!(await clientSecret.read().catch(() => undefined))) return;

  const app = { apiUrl: linear.apiUrl, clientId: linear.signIn.clientId, clientSecret };
  yield examine(check, `${setUp}, which asks for them again.`, async () => {
    try {
      await checkSignInApp(app, publicUrl);
    } catch (error) {
      if (error instanceof Refusal) throw error;
      return warning(`It is set up, and could not be checked. ${messageOf(error)}`, `Try it at ${publicUrl}.`);
    }
    return ok(`It is set up. The app's callback URL must be ${signInCallbackUrl(publicUrl)}`);
  });
}
