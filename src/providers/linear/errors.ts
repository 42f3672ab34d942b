import { LinearError, LinearErrorType, RatelimitedLinearError } from '@linear/sdk';
import { messageOf, Refusal, Unavailable } from '../../platform/failures.js';
import { shorten } from '../../platform/text.js';
import { Outage } from '../outage.js';

/** By status: the SDK also calls a bare 404 an authentication error, and a new token would not mend that. */
export function isTokenRefused(error: unknown): boolean {
  if (!(error instanceof LinearError)) return false;
  return error.status === 401 || error.errors?.[0]?.type === LinearErrorType.AuthenticationError;
}

/** Linear's answer to a write whose ID it already holds. */
export function isRepeatedWrite(error: unknown): boolean {
  if (!(error instanceof LinearError) || error.type !== LinearErrorType.InvalidInput) return false;
  const said = error.raw?.response?.errors?.map(({ message }) => message) ?? [];
  return /conflict on insert|already exists/i.test([error.message, ...said].join(' '));
}

/** Linear's schema does not allow the document. That says nothing of the issue or project that it asked about. */
export class InvalidDocument extends Refusal {}

const finalTypes = [
  LinearErrorType.InvalidInput,
  LinearErrorType.UserError,
  LinearErrorType.Forbidden,
  LinearErrorType.FeatureNotAccessible,
];

/** Keeps the message alone. The SDK's error carries the request, and must not reach a log or a history. */
export function toFailure(error: unknown): Refusal | Unavailable {
  if (error instanceof Refusal || error instanceof Unavailable) return error;
  if (error instanceof RatelimitedLinearError) return new Unavailable('Linear is rate-limiting us.', waitMs(error));
  if (!(error instanceof LinearError) || error.status === undefined) {
    return new Outage('linear', `Linear did not answer: ${messageOf(error)}`);
  }
  // Only Linear's own verdict is final. A bare 403 can come from a proxy on the way.
  const verdict = error.errors?.[0];
  if (verdict?.type === LinearErrorType.GraphqlError && error.status === 400) {
    const said = shorten(verdict.message, 500);
    return new InvalidDocument(
      'invalid',
      `Linear's schema does not allow this request. Upgrade Doorsill. Linear said: ${said}`,
    );
  }
  if (verdict && finalTypes.includes(verdict.type)) {
    return new Refusal('invalid', `Linear refused the request: ${shorten(verdict.message, 500)}`);
  }
  return new Outage(
    'linear',
    `Linear answered HTTP ${error.status}${verdict ? `: ${shorten(verdict.message, 500)}` : '.'}`,
  );
}

const hourMs = 3_600_000;

/** Until whichever budget ran out is refilled. Reset headers are epoch milliseconds. */
function waitMs(limit: RatelimitedLinearError): number {
  const resetAt =
    limit.requestsRemaining === 0 ? limit.requestsResetAt : (limit.complexityResetAt ?? limit.requestsResetAt);
  const asked = limit.retryAfter === undefined ? resetAt && resetAt - Date.now() : limit.retryAfter * 1000;
  return Math.min(Math.max(asked ?? 60_000, 1000), hourMs);
}
