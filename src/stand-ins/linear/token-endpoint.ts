import { randomBytes } from 'node:crypto';
import { z } from 'zod';
import type { Answer, Call } from './call.js';

const LIFETIME_SECONDS = 30 * 24 * 60 * 60;

const tokenRequest = z.object({
  grant_type: z.string(),
  client_id: z.string(),
  client_secret: z.string(),
  scope: z.string().min(1),
});

/** The client-credentials grant, and the tokens it has handed out. */
export class TokenEndpoint {
  readonly issued: string[] = [];
  readonly #live = new Set<string>();
  readonly #client: { clientId: string; clientSecret: string };
  #scope: string | undefined;

  constructor(client: { clientId: string; clientSecret: string }) {
    this.#client = client;
  }

  read(form: unknown): Call {
    return { kind: 'token', operations: ['token'], apply: () => this.#mint(form) };
  }

  accepts(authorization: string | undefined): boolean {
    return this.#live.has(authorization?.match(/^Bearer (.+)$/)?.[1] ?? '');
  }

  revokeAll(): void {
    this.#live.clear();
  }

  #mint(form: unknown): Answer {
    const { data } = tokenRequest.safeParse(form);
    if (!data) return oauthError('invalid_request', 'Send a form with grant_type, client_id, client_secret and scope.');
    if (data.grant_type !== 'client_credentials') return oauthError('unsupported_grant_type', 'Invalid grant_type.');
    if (data.client_id !== this.#client.clientId || data.client_secret !== this.#client.clientSecret) {
      return oauthError('invalid_client', 'Invalid client: client is invalid');
    }

    if (data.scope !== this.#scope) this.revokeAll();
    this.#scope = data.scope;
    const token = `lin_oauth_${randomBytes(32).toString('hex')}`;
    this.issued.push(token);
    this.#live.add(token);
    const scope = data.scope.replaceAll(',', ' ');
    return { status: 200, body: { access_token: token, token_type: 'Bearer', expires_in: LIFETIME_SECONDS, scope } };
  }
}

export function oauthError(error: string, description: string): Answer {
  return { status: 400, body: { error, error_description: description } };
}
