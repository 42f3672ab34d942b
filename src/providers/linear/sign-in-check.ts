import { randomBytes } from 'node:crypto';
import { z } from 'zod';
import { messageOf, Refusal, Unavailable } from '../../platform/failures.js';
import type { LinearApp } from './token.js';

const timeoutMs = 10_000;
/** The code alone, since the description could echo the secret. */
const oauthError = z.object({ error: z.string().regex(/^[a-z_]{1,30}$/) });

export const signInCallbackUrl = (publicUrl: string): string => `${publicUrl}/sign-in/linear/callback`;

/**
 * Redeems a made-up code, which asks for no scope and gets no token, and so revokes none. OAuth refuses a wrong client
 * as `invalid_client`, and a wrong code as `invalid_grant`. Throws `Refusal` for the first, and `Unavailable` if Linear
 * says neither.
 */
export async function checkSignInApp({ apiUrl, clientId, clientSecret }: LinearApp, publicUrl: string): Promise<void> {
  const response = await fetch(`${apiUrl}/oauth/token`, {
    method: 'POST',
    body: new URLSearchParams({
      grant_type: 'authorization_code',
      code: randomBytes(32).toString('hex'),
      redirect_uri: signInCallbackUrl(publicUrl),
      client_id: clientId,
      client_secret: await clientSecret.read(),
    }),
    signal: AbortSignal.timeout(timeoutMs),
  }).catch((error: unknown) => {
    throw new Unavailable(`Linear did not answer: ${messageOf(error)}.`);
  });
  const code = oauthError.safeParse(await response.json().catch(() => undefined)).data?.error;
  if (code === 'invalid_grant') return;
  if (code === 'invalid_client') throw new Refusal('invalid', "Linear refused the sign-in app's client ID or secret.");
  throw new Unavailable(`Linear answered HTTP ${response.status}${code ? ` (${code})` : ''}.`);
}
