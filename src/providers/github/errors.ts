import { z } from 'zod';
import { messageOf, Refusal, Unavailable } from '../../platform/failures.js';
import { shorten } from '../../platform/text.js';

/** A 404 says only that we cannot see it, and a 410 can also mean that the repository has issues turned off. */
export class Deleted extends Refusal {}

const failedRequest = z.object({
  response: z.object({
    status: z.number(),
    headers: z.record(z.string(), z.unknown()),
    data: z
      .object({
        message: z.string(),
        errors: z.array(z.union([z.string(), z.object({ message: z.string().optional() })])).catch([]),
      })
      .nullable()
      .catch(null),
  }),
});

/** For `catch`: a refusal gives `fallback`, and any other failure stands. */
export function ifRefused<Fallback>(fallback: Fallback): (error: unknown) => Fallback {
  return (error) => {
    if (error instanceof Refusal) return fallback;
    throw error;
  };
}

export function statusOf(error: unknown): number | undefined {
  return failedRequest.safeParse(error).data?.response.status;
}

/** Keeps the message alone. Octokit's error carries the request, and must not reach a log or a history. */
export function toFailure(error: unknown): Refusal | Unavailable {
  if (error instanceof Refusal || error instanceof Unavailable) return error;
  const response = failedRequest.safeParse(error).data?.response;
  if (!response) return new Unavailable(`GitHub did not answer: ${messageOf(error)}`);

  const { status, headers, data } = response;
  const details =
    data?.errors.flatMap((detail) => (typeof detail === 'string' ? detail : (detail.message ?? []))) ?? [];
  const said = shorten([data?.message ?? 'no reason given', ...details].join('; '), 500);
  const isLimited =
    headers['retry-after'] || headers['x-ratelimit-remaining'] === '0' || /rate limit|abuse/i.test(said);
  if (status === 429 || (status === 403 && isLimited)) return rateLimited(headers);

  if (status === 410 && /deleted/i.test(said)) return new Deleted('not-found', `GitHub no longer has it: ${said}`);
  if (status === 410 && data) return new Refusal('not-found', `GitHub does not show it: ${said}`);
  if (status === 404) return new Refusal('not-found', 'GitHub does not have it, or does not show it to Doorsill.');
  if (status === 422) return new Refusal('invalid', `GitHub refused the request: ${said}.`);
  // Only GitHub's own verdict is final. A bare 403 or 410 can come from a proxy on the way.
  if (status === 403 && data)
    return new Refusal('forbidden', `GitHub forbids it: ${said}. Check the App's permissions.`);
  return new Unavailable(`GitHub answered HTTP ${status}: ${said}`);
}

export function rateLimited(headers: Record<string, unknown>): Unavailable {
  const untilReset =
    headers['x-ratelimit-remaining'] === '0' ? Number(headers['x-ratelimit-reset']) * 1000 - Date.now() : NaN;
  const asked = [Number(headers['retry-after']) * 1000, untilReset].find(Number.isFinite) ?? 60_000;
  return new Unavailable('GitHub is rate-limiting us.', Math.min(Math.max(asked, 1000), 3_600_000));
}
