import { z } from 'zod';
import { messageOf, Refusal, Unavailable } from '../../platform/failures.js';
import { shorten } from '../../platform/text.js';
import { Outage } from '../outage.js';
import { permissionLabel } from './permissions.js';

/** A 404 says only that we cannot see it, and a 410 can also mean that the repository has issues turned off. */
export class Deleted extends Refusal {}

/** Our token lacks a permission. Its installation may have been given that since. */
export class MissingPermission extends Refusal {
  constructor(said: string, permission: string) {
    super(
      'forbidden',
      `GitHub forbids it: ${said}. Doorsill's GitHub App or token lacks ${permission}. ` +
        'An admin must grant it: `doorsill doctor` checks the permissions of an App, and says where.',
    );
  }
}

const detail = z.union([
  z.string(),
  z.object({ message: z.string() }).transform(({ message }) => message),
  z.object({ field: z.string(), code: z.string() }).transform(({ field, code }) => `${field} is ${code}`),
]);
const failedRequest = z.object({
  response: z.object({
    status: z.number(),
    headers: z.record(z.string(), z.unknown()),
    data: z
      .object({
        message: z.string(),
        errors: z.array(detail.catch('')).catch([]),
      })
      .nullable()
      .catch(null),
  }),
});

export function statusOf(error: unknown): number | undefined {
  return failedRequest.safeParse(error).data?.response.status;
}

/** Keeps the message alone. Octokit's error carries the request, and must not reach a log or a history. */
export function toFailure(error: unknown): Refusal | Unavailable {
  if (error instanceof Refusal || error instanceof Unavailable) return error;
  const response = failedRequest.safeParse(error).data?.response;
  if (!response) return new Outage('github', `GitHub did not answer: ${messageOf(error)}`);

  const { status, headers, data } = response;
  const details = data?.errors.filter(Boolean) ?? [];
  const said = shorten([data?.message ?? 'no reason given', ...details].join('; '), 500);
  const isLimited =
    headers['retry-after'] || headers['x-ratelimit-remaining'] === '0' || /rate limit|abuse/i.test(said);
  if (status === 429 || (status === 403 && isLimited)) return rateLimited(headers);

  if (status === 410 && /deleted/i.test(said)) return new Deleted('not-found', `GitHub no longer has it: ${said}`);
  if (status === 410 && data) return new Refusal('not-found', `GitHub does not show it: ${said}`);
  if (status === 404) return new Refusal('not-found', 'GitHub does not have it, or does not show it to Doorsill.');
  if (status === 422 && /not all refs are readable/i.test(said))
    return new MissingPermission(said, named('contents=read'));
  if (status === 403 && /not accessible by/i.test(said))
    return new MissingPermission(said, named(headers['x-accepted-github-permissions']));
  if (status === 422) return new Refusal('invalid', `GitHub refused the request: ${said}.`);
  // Only GitHub's own verdict is final. A bare 403 or 410 can come from a proxy on the way.
  if (status === 403 && data) return new Refusal('forbidden', `GitHub forbids it: ${said}.`);
  return new Outage('github', `GitHub answered HTTP ${status}: ${said}`);
}

/** GitHub puts a semicolon between alternatives, and a comma between permissions that it needs together. */
function named(accepted: unknown): string {
  if (typeof accepted !== 'string' || !accepted.includes('=')) return 'a permission';
  const labels = accepted.replace(/(\w+)=(\w+)/g, (_pair, name: string, level: string) => permissionLabel(name, level));
  return `the permission ${labels.replace(/; */g, ' or ').replace(/, */g, ' and ')}`;
}

export function rateLimited(headers: Record<string, unknown>): Unavailable {
  const untilReset =
    headers['x-ratelimit-remaining'] === '0' ? Number(headers['x-ratelimit-reset']) * 1000 - Date.now() : NaN;
  const asked = [Number(headers['retry-after']) * 1000, untilReset].find(Number.isFinite) ?? 60_000;
  return new Unavailable('GitHub is rate-limiting us.', Math.min(Math.max(asked, 1000), 3_600_000));
}
