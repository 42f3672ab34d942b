import type { Answer, Call } from './call.js';
import { wallSeconds } from './clock.js';
import { Refusal } from './refusal.js';

export interface GitHubFault {
  /**
   * - `unavailable`: 502 with an HTML body.
   * - `hang`: no answer until `heal`, which closes the connection.
   * - `cut`: applied, and the connection closes halfway through the body. The status and ETag are the true ones.
   * - `malformed`: applied, and the body is half of the JSON.
   * - `wrong-shape`: applied, and the body is JSON of some other thing.
   * - `unauthorized`: 401.
   * - `issues-disabled`: 410, as for a deleted issue, with another message.
   * - `rate-limit`: 403 with nothing remaining. GraphQL says `RATE_LIMITED` with HTTP 200.
   * - `secondary-limit`: 429 with `retry-after`.
   * - `secondary-limit-no-header`: 403 that only its message tells from a missing permission.
   * - `fail-after-write`: applied, then 502. Only writes to a repository can do that, so other requests pass.
   */
  kind:
    | 'unavailable'
    | 'hang'
    | 'cut'
    | 'malformed'
    | 'wrong-shape'
    | 'unauthorized'
    | 'issues-disabled'
    | 'rate-limit'
    | 'secondary-limit'
    | 'secondary-limit-no-header'
    | 'fail-after-write';
  /** Looked for in `METHOD /path`, as in `POST /graphql` or `/reviews`. When absent, every request: those for tokens too. */
  route?: string | RegExp;
  /** Until `heal` when absent. */
  times?: number;
  /** GitHub uses either for any of its limits. */
  status?: 403 | 429;
  /** How far ahead `retry-after` or `x-ratelimit-reset` points. One second when absent. */
  seconds?: number;
}

const BAD_GATEWAY: Answer = {
  status: 502,
  headers: { 'Content-Type': 'text/html' },
  body: '<html><body><h1>502 Bad Gateway</h1></body></html>',
};

export function applies({ kind, route = '' }: GitHubFault, { method, path }: Call): boolean {
  if (kind === 'fail-after-write' && !(method === 'POST' && path.startsWith('/repos'))) return false;
  const line = `${method} ${path}`;
  return typeof route === 'string' ? line.includes(route) : line.search(route) >= 0;
}

/** What a fault makes of an answer. Those that spoil its bytes are left to whoever sends it. */
export function underFault(fault: GitHubFault | undefined, call: Call, apply: () => Answer): Answer {
  const secondary = 'You have exceeded a secondary rate limit. Please wait a few minutes before you try again.';
  switch (fault?.kind) {
    case 'unavailable':
      return BAD_GATEWAY;
    case 'fail-after-write':
      apply();
      return BAD_GATEWAY;
    case 'wrong-shape':
      return { ...apply(), body: { unexpected: true } };
    case 'unauthorized':
      return new Refusal(401, 'Bad credentials');
    case 'issues-disabled':
      return new Refusal(410, 'Issues are disabled for this repo');
    case 'rate-limit': {
      const message = 'API rate limit exceeded';
      const headers = rateLimitHeaders(call, 0, fault.seconds ?? 1);
      if (call.path === '/graphql') return { headers, body: { errors: [{ type: 'RATE_LIMITED', message }] } };
      return new Refusal(fault.status ?? 403, message, {}, headers);
    }
    case 'secondary-limit':
      return new Refusal(fault.status ?? 429, secondary, {}, { 'Retry-After': String(fault.seconds ?? 1) });
    case 'secondary-limit-no-header':
      return new Refusal(fault.status ?? 403, secondary);
    default:
      return apply();
  }
}

/** Every answer has these, so a reset time alone does not mean that a limit was hit. */
export function rateLimitHeaders({ path }: Call, remaining = 4_999, resetInSeconds = 3_600): Record<string, string> {
  return {
    'X-RateLimit-Limit': '5000',
    'X-RateLimit-Remaining': String(remaining),
    'X-RateLimit-Used': String(5_000 - remaining),
    'X-RateLimit-Reset': String(wallSeconds() + resetInSeconds),
    'X-RateLimit-Resource': path === '/graphql' ? 'graphql' : 'core',
  };
}
