import { LinearClient } from '@linear/sdk';
import pTimeout from 'p-timeout';
import { isTokenRefused, toFailure } from './errors.js';
import { createTokenSource, type LinearApp } from './token.js';

/** Makes one SDK call as the app, within `timeoutMs`. Fails with `Refusal` or `Unavailable`, and nothing else. */
export type CallLinear = <Result>(timeoutMs: number, call: (sdk: LinearClient) => Promise<Result>) => Promise<Result>;

export function createLinearCaller(app: LinearApp): CallLinear {
  const tokens = createTokenSource(app);

  return async (timeoutMs, call) => {
    const signal = AbortSignal.timeout(timeoutMs);
    // The SDK takes its signal per client, so each call has a client of its own.
    const sdk = (accessToken: string): LinearClient =>
      new LinearClient({ accessToken, apiUrl: `${app.apiUrl}/graphql`, signal });
    // One caller giving up must not end a mint that others wait for.
    const inTime = (token: Promise<string>): Promise<string> => pTimeout(token, { milliseconds: Infinity, signal });
    try {
      const token = await inTime(tokens.current());
      return await call(sdk(token)).catch(async (error: unknown) => {
        if (!isTokenRefused(error)) throw error;
        return call(sdk(await inTime(tokens.replace(token))));
      });
    } catch (error) {
      throw toFailure(error);
    }
  };
}
