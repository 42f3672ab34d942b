import { LinearClient } from '@linear/sdk';
import pTimeout from 'p-timeout';
import { Refusal, Unavailable } from '../../platform/failures.js';
import { isTokenRefused, toFailure } from './errors.js';
import { createTokenSource, type LinearApp } from './token.js';

/** Sends one GraphQL document, and resolves with its data. */
export type LinearApi = (text: string, variables: Record<string, unknown>) => Promise<unknown>;

/** Makes one call as the app, within `timeoutMs`. Fails with `Refusal` or `Unavailable`, and nothing else. */
export interface CallLinear {
  <Result>(timeoutMs: number, call: (api: LinearApi) => Promise<Result>): Promise<Result>;
  /** For a request outside GraphQL. It is made once more with a new token if it fails as `unauthenticated`. */
  withToken<Result>(request: (token: string) => Promise<Result>): Promise<Result>;
  /** How long what is left of the rate limit is kept for acknowledgements and answers. Zero while there is plenty. */
  spareMs(): number;
  /** Throws `Unavailable` during that time. */
  spare(): void;
}

/** The share of each hourly budget that reads and progress leave alone. */
const reserve = 0.2;

export function createLinearCaller(app: LinearApp): CallLinear {
  const tokens = createTokenSource(app);
  let sparingUntil = 0;

  function noteBudgets(headers: Headers | undefined): void {
    const resets = ['requests', 'complexity'].map((budget) => {
      const read = (name: string): number => Number(headers?.get(`x-ratelimit-${budget}-${name}`) ?? NaN);
      return read('remaining') < read('limit') * reserve ? read('reset') || 0 : 0;
    });
    sparingUntil = Math.min(Math.max(...resets), Date.now() + 3_600_000);
  }

  async function callLinear<Result>(timeoutMs: number, call: (api: LinearApi) => Promise<Result>): Promise<Result> {
    const signal = AbortSignal.timeout(timeoutMs);
    const as =
      (accessToken: string): LinearApi =>
      async (text, variables) => {
        // The SDK takes its signal per client, so each call has a client of its own.
        const { client } = new LinearClient({ accessToken, apiUrl: `${app.apiUrl}/graphql`, signal });
        const { data, headers } = await client.rawRequest(text, variables);
        noteBudgets(headers);
        return data;
      };
    // One caller giving up must not end a mint that others wait for.
    const inTime = (token: Promise<string>): Promise<string> => pTimeout(token, { milliseconds: Infinity, signal });
    try {
      const token = await inTime(tokens.current());
      return await call(as(token)).catch(async (error: unknown) => {
        if (!isTokenRefused(error)) throw error;
        return call(as(await inTime(tokens.replace(token))));
      });
    } catch (error) {
      throw toFailure(error);
    }
  }

  const spareMs = (): number => Math.max(sparingUntil - Date.now(), 0);
  return Object.assign(callLinear, {
    async withToken<Result>(request: (token: string) => Promise<Result>): Promise<Result> {
      const token = await tokens.current().catch((error: unknown) => {
        throw toFailure(error);
      });
      return request(token).catch(async (error: unknown) => {
        if (!(error instanceof Refusal && error.kind === 'unauthenticated')) throw error;
        return request(await tokens.replace(token));
      });
    },
    spareMs,
    spare() {
      const waitMs = spareMs();
      if (waitMs > 0) throw new Unavailable("Little of Linear's rate limit is left, and sessions need it.", waitMs);
    },
  });
}
