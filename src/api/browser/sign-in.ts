import express, { Router } from 'express';
import { z } from 'zod';
import { signInDays } from '../../accounts/sign-in.js';
import { redeemLinkCode } from '../../accounts/sign-ins.js';
import { Refusal } from '../../platform/failures.js';
import { parseOrRefuse } from '../../platform/fields.js';
import type { IdentityProvider } from '../../providers/identity-provider.js';
import type { Cookies } from '../cookies.js';
import type { ApiDependencies } from '../dependencies.js';
import { oauthSignIn } from './oauth-sign-in.js';

/** The ways in. They are outside `/api/v1`, all of which needs a token or a sign-in. */
export function signInRouter(api: ApiDependencies, cookies: Cookies, identity: IdentityProvider | undefined): Router {
  const router = Router()
    .use((_request, response, next) => {
      response.set('Cache-Control', 'no-store');
      next();
    })

    .get('/methods', (_request, response) => {
      response.json({ linearUrl: identity ? `${api.publicUrl}/sign-in/${identity.provider}` : null });
    })

    .post('/link', express.json({ limit: '1kb' }), async (request, response) => {
      cookies.requireOwnPage(request);
      const { code } = parseOrRefuse(z.object({ code: z.string() }), request.body);
      const secret = await redeemLinkCode(api.db, code, request.get('User-Agent') ?? '');
      if (!secret) throw new Refusal('unauthenticated', 'This link has been used, has expired, or was replaced.');
      cookies.set(response, 'sign-in', secret, signInDays.link * 86_400);
      response.sendStatus(204);
    });
  return identity ? router.use(`/${identity.provider}`, oauthSignIn(api, cookies, identity)) : router;
}
