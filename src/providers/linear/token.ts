import { z } from 'zod';
import type { Secret } from '../../platform/settings/secret.js';
import { Outage } from '../outage.js';

export interface LinearApp {
  apiUrl: string;
  clientId: string;
  clientSecret: Secret;
}

export interface TokenSource {
  current(): Promise<string>;
  /** Callers that were refused with the same token share one new one. */
  replace(refused: string): Promise<string>;
}

/** Never change this string: asking Linear for another scope revokes every token that the app holds. */
const scope = 'read,write,app:assignable,app:mentionable';
const mintTimeoutMs = 10_000;
const grant = z.object({ access_token: z.string().regex(/^[!-~]+$/) });

/** The token lives in memory alone. It lasts 30 days, and a 401 is how we learn that it has ended. */
export function createTokenSource(app: LinearApp): TokenSource {
  let token: string | undefined;
  let minting: Promise<string> | undefined;

  async function current(): Promise<string> {
    if (token) return token;
    minting ??= mint(app)
      .then((minted) => (token = minted))
      .finally(() => (minting = undefined));
    return minting;
  }

  return {
    current,
    replace(refused) {
      if (token === refused) token = undefined;
      return current();
    },
  };
}

async function mint(app: LinearApp): Promise<string> {
  const { token, status } = await requestToken(app, { grant_type: 'client_credentials', scope }, mintTimeoutMs);
  if (token) return token;
  const advice = [400, 401, 403].includes(status)
    ? ` Check LINEAR_OAUTH_CLIENT_ID and ${app.clientSecret.name}, and that the app allows client credentials.`
    : '';
  throw new Outage('linear', `Linear gave no token (HTTP ${status}).${advice}`);
}

/** A refusal leaves only its status, since its body could echo the secret or hold a token. */
export async function requestToken(
  { apiUrl, clientId, clientSecret }: LinearApp,
  fields: Record<string, string>,
  timeoutMs: number,
): Promise<{ token?: string; status: number }> {
  const response = await fetch(`${apiUrl}/oauth/token`, {
    method: 'POST',
    body: new URLSearchParams({ ...fields, client_id: clientId, client_secret: await clientSecret.read() }),
    signal: AbortSignal.timeout(timeoutMs),
  });
  const granted = grant.safeParse(await response.json().catch(() => undefined));
  return { token: response.ok ? granted.data?.access_token : undefined, status: response.status };
}
