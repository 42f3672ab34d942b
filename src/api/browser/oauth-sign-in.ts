import { randomBytes } from 'node:crypto';
import { type Request, Router } from 'express';
import { type AugmentedRequest, rateLimit } from 'express-rate-limit';
import { getOrCreateIdentified, wasRemoved } from '../../accounts/identities.js';
import { signInDays, type SignInProblem } from '../../accounts/sign-in.js';
import { addSignIn } from '../../accounts/sign-ins.js';
import { messageOf } from '../../platform/failures.js';
import type { IdentityProvider } from '../../providers/identity-provider.js';
import { providers } from '../../providers/provider.js';
import type { Cookies } from '../cookies.js';
import type { ApiDependencies } from '../dependencies.js';

/** A page of the app, so that no link can send a person elsewhere once they are signed in. */
const ownPage = (path: unknown): string =>
  typeof path === 'string' && /^(\/[\w-]{1,64}){1,6}$/.test(path) && !path.startsWith('/sign-in') ? path : '/';

/** Anyone can make up a callback, and each costs a call to the provider from the address that the agents' calls share. */
const callbacksPerMinute = 120;

/** OAuth with PKCE. A cookie ties the answer to the browser that set out, so any process can take it. */
export function oauthSignIn(api: ApiDependencies, cookies: Cookies, identityProvider: IdentityProvider): Router {
  const { db, log, publicUrl } = api;
  const { provider } = identityProvider;
  const { name } = providers[provider];
  const redirectUri = `${publicUrl}/sign-in/${provider}/callback`;

  async function admit(request: Request, verifier?: string): Promise<{ secret: string } | SignInProblem> {
    const { code } = request.query;
    if (!verifier) return 'expired';
    if (typeof code !== 'string') return 'declined';
    const member = await identityProvider.findMember({ redirectUri, verifier }, code);
    if (!member) return 'outsider';
    const identity = `${provider}/${member.id}`;
    if (await wasRemoved(db, identity)) return 'removed';
    const accountId = await getOrCreateIdentified(db, { identity, name: member.displayName, admin: false });
    log.info({ accountId, [`${provider}UserId`]: member.id }, `Signed in with ${name}`);
    return { secret: await addSignIn(db, accountId, provider, request.get('User-Agent') ?? '') };
  }

  const limitCallbacks = rateLimit({
    windowMs: 60_000,
    limit: callbacksPerMinute,
    keyGenerator: () => 'everyone',
    validate: false,
    handler(request, response) {
      if ((request as AugmentedRequest).rateLimit?.used === callbacksPerMinute + 1)
        log.warn(`Sign-ins with ${name} are over the limit of ${callbacksPerMinute} a minute.`);
      response.redirect(`${publicUrl}/?problem=unavailable`);
    },
  });

  return Router()
    .get('/', (request, response) => {
      const [state, verifier] = [randomBytes(32).toString('base64url'), randomBytes(32).toString('base64url')];
      cookies.keepAttempt(response, state, `${verifier}.${ownPage(request.query.next)}`);
      response.redirect(identityProvider.authorizeUrl({ redirectUri, verifier }, state));
    })

    .get('/callback', limitCallbacks, async (request, response) => {
      const { state } = request.query;
      const [verifier, next] = cookies.takeAttempt(response, typeof state === 'string' ? state : '')?.split('.') ?? [];
      const outcome = await admit(request, verifier).catch((error: unknown): SignInProblem => {
        log.warn(`Could not sign somebody in with ${name}: ${messageOf(error)}`);
        return 'unavailable';
      });
      if (typeof outcome === 'string') return response.redirect(`${publicUrl}${ownPage(next)}?problem=${outcome}`);
      cookies.setSignIn(response, outcome.secret, signInDays[provider]);
      response.redirect(`${publicUrl}${ownPage(next)}`);
    });
}
