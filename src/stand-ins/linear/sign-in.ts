import { createHash, randomBytes, randomUUID } from 'node:crypto';
import escapeHtml from 'escape-html';
import express, { Router } from 'express';
import { z } from 'zod';
import { GraphqlEndpoint } from './graphql-endpoint.js';
import { Budget } from './budget.js';
import { oauthError } from './token-endpoint.js';
import { userView } from './views.js';
import type { Workspace } from './workspace.js';

const authorization = z.object({
  client_id: z.string(),
  redirect_uri: z.url(),
  response_type: z.literal('code'),
  scope: z.string(),
  state: z.string(),
  code_challenge: z.string(),
  code_challenge_method: z.literal('S256'),
});

const memberships = ['member', 'guest', 'suspended', 'of another workspace'];
const consent = z.object({ name: z.string().min(1), membership: z.enum(memberships), cancel: z.string().optional() });

/** A second OAuth app, and the authorization-code grant. Its consent page lets a visitor be anyone. */
export function signInApp(workspace: Workspace): {
  credentials: { clientId: string; clientSecret: string };
  routes: Router;
} {
  const credentials = { clientId: randomBytes(16).toString('hex'), clientSecret: randomBytes(16).toString('hex') };
  const codes = new Map<string, z.infer<typeof authorization> & { viewer: object }>();
  const viewers = new Map<string, object>();

  const routes = Router()
    .all('/oauth/authorize', express.urlencoded(), (request, response) => {
      const asked = authorization.safeParse(request.query).data;
      if (asked?.client_id !== credentials.clientId) return void response.status(400).send('Invalid request.');
      const given = consent.safeParse(request.body).data;
      if (!given) return void response.send(consentPage(asked.scope));
      const viewer = {
        ...userView(workspace, workspace.person(given.name)),
        guest: given.membership === 'guest',
        active: given.membership !== 'suspended',
        ...(given.membership === 'of another workspace' && { organization: { id: randomUUID() } }),
      };
      const code = randomBytes(32).toString('hex');
      codes.set(code, { ...asked, viewer });
      const outcome: Record<string, string> = given.cancel ? { error: 'access_denied' } : { code };
      response.redirect(`${asked.redirect_uri}?${new URLSearchParams({ ...outcome, state: asked.state }).toString()}`);
    })

    .post('/oauth/token', express.urlencoded(), (request, response, next) => {
      const form = z.record(z.string(), z.string()).safeParse(request.body).data;
      if (form?.grant_type !== 'authorization_code') return next();
      if (form.client_id !== credentials.clientId || form.client_secret !== credentials.clientSecret) {
        return void response.status(400).json(oauthError('invalid_client', 'Invalid client: client is invalid').body);
      }
      const { code = '', code_verifier: verifier = '' } = form;
      const granted = codes.get(code);
      codes.delete(code);
      const isProven = granted?.code_challenge === createHash('sha256').update(verifier).digest('base64url');
      if (!isProven || granted.redirect_uri !== form.redirect_uri) {
        return void response.status(400).json(oauthError('invalid_grant', 'Invalid grant.').body);
      }
      const token = `lin_oauth_${randomBytes(32).toString('hex')}`;
      viewers.set(`Bearer ${token}`, granted.viewer);
      response.json({ access_token: token, token_type: 'Bearer', expires_in: 86_399, scope: granted.scope });
    })

    .post('/graphql', express.json({ limit: '10mb' }), (request, response, next) => {
      const viewer = viewers.get(request.headers.authorization ?? '');
      if (!viewer) return next();
      const call = new GraphqlEndpoint({ viewer }, new Budget()).read(request.body, true);
      const { status, body } = call.apply({ unsuccessful: false });
      response.status(status).json(body);
    });
  return { credentials, routes };
}

function consentPage(scope: string): string {
  return `<!doctype html><html lang="en"><meta charset="utf-8"><title>Linear stand-in</title>
<body style="font: 16px/2.5 system-ui; max-width: 26rem; margin: 15vh auto">
<h1>Linear stand-in</h1><p>Doorsill asks for: ${escapeHtml(scope)}</p>
<form method="post">
  <label>Name <input name="name" value="Alice" required></label><br>
  <label>Membership <select name="membership">${memberships.map((name) => `<option>${name}`).join('')}</select></label><br>
  <button>Authorize</button> <button name="cancel" value="yes">Cancel</button>
</form>`;
}
