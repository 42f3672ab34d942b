import express, { type Request, Router } from 'express';
import { z } from 'zod';
import { signInDays } from '../../accounts/sign-in.js';
import { findLinkHolder, redeemLinkCode } from '../../accounts/sign-ins.js';
import { Refusal } from '../../platform/failures.js';
import { parseOrRefuse } from '../../platform/fields.js';
import type { IdentityProvider } from '../../providers/identity-provider.js';
import type { Cookies } from '../cookies.js';
import type { ApiDependencies } from '../dependencies.js';
import { oauthSignIn } from './oauth-sign-in.js';

/** The ways in. They are outside `/api/v1`, all of which needs a token or a sign-in. */
export function signInRouter(api: ApiDependencies, cookies: Cookies, identity: IdentityProvider | undefined): Router {
  function codeOf(request: Request): string {
    cookies.requireOwnPage(request);
    return parseOrRefuse(z.object({ code: z.string() }), request.body).code;
  }

  const router = Router()
    .use('/link', express.json({ limit: '1kb' }))
    .use((_request, response, next) => {
      response.set('Cache-Control', 'no-store');
      next();
    })

    .get('/methods', (_request, response) => {
      response.json({ linearUrl: identity ? `${api.publicUrl}/sign-in/${identity.provider}` : null });
    })

    .post('/link/holder', async (request, response) => {
      response.json((await findLinkHolder(api.db, codeOf(request))) ?? refuseLink());
    })

    .post('/link', async (request, response) => {
      const secret = await redeemLinkCode(api.db, codeOf(request), request.get('User-Agent') ?? '');
      cookies.setSignIn(response, secret ?? refuseLink(), signInDays.link);
      response.sendStatus(204);
    });
  return identity ? router.use(`/${identity.provider}`, oauthSignIn(api, cookies, identity)) : router;
}

function refuseLink(): never {
  throw new Refusal('unauthenticated', 'This link has been used, has expired, or was replaced.');
}
