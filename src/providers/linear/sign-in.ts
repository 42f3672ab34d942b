import { createHash } from 'node:crypto';
import { z } from 'zod';
import { Unavailable } from '../../platform/failures.js';
import { outsideText } from '../../platform/fields.js';
import { linearTimeoutMs, read } from './ask.js';
import type { CallLinear } from './client.js';
import { query } from './queries.js';
import { type LinearApp, requestToken } from './token.js';

/** An OAuth app apart from the agent's, whose tokens Linear revokes when it is asked for another scope. */
export interface SignInApp extends LinearApp {
  webUrl: string;
  redirectUri: string;
}

const visitorQuery = query(
  'query Visitor { viewer { id displayName active guest app organization { id } } }',
  z.object({
    viewer: z
      .object({ id: outsideText, displayName: outsideText, organization: z.object({ id: z.string() }) })
      .extend({ active: z.boolean(), guest: z.boolean(), app: z.boolean() }),
  }),
);

export function authorizeUrl(app: SignInApp, state: string, verifier: string): string {
  const parameters = new URLSearchParams({
    client_id: app.clientId,
    redirect_uri: app.redirectUri,
    response_type: 'code',
    scope: 'read',
    state,
    code_challenge: createHash('sha256').update(verifier).digest('base64url'),
    code_challenge_method: 'S256',
  });
  return `${app.webUrl}/oauth/authorize?${parameters.toString()}`;
}

/**
 * The person whom Linear gave this code, if they are an active member of the agent's own workspace. A guest is not:
 * Doorsill shows every team's work. Their token serves for this one question, and is not kept.
 */
export async function findMember(
  app: SignInApp,
  asAgent: CallLinear,
  { code, verifier }: { code: string; verifier: string },
): Promise<{ id: string; displayName: string } | undefined> {
  const token = await exchange(app, code, verifier);
  const response = await fetch(`${app.apiUrl}/graphql`, {
    method: 'POST',
    headers: { Authorization: `Bearer ${token}`, 'Content-Type': 'application/json' },
    body: JSON.stringify({ query: visitorQuery.text }),
    signal: AbortSignal.timeout(linearTimeoutMs),
  });
  const answer = z.object({ data: visitorQuery.answer }).safeParse(await response.json().catch(() => undefined));
  if (!answer.success) throw new Unavailable(`Linear did not say who is signing in (HTTP ${response.status}).`);
  const { viewer: visitor } = answer.data.data;
  const { viewer: agent } = await asAgent(linearTimeoutMs, (api) => read(api, visitorQuery, {}));
  const belongs = visitor.organization.id === agent.organization.id;
  return belongs && visitor.active && !visitor.guest && !visitor.app ? visitor : undefined;
}

async function exchange(app: SignInApp, code: string, verifier: string): Promise<string> {
  const fields = { grant_type: 'authorization_code', code, code_verifier: verifier, redirect_uri: app.redirectUri };
  const { token, status } = await requestToken(app, fields, linearTimeoutMs);
  if (token) return token;
  throw new Unavailable(
    `Linear gave no token for a sign-in (HTTP ${status}). ` +
      `Check ${app.clientSecret.name}, and that the app's callback URL is ${app.redirectUri}.`,
  );
}
