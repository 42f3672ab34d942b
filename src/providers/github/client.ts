import { Octokit } from '@octokit/rest';
import { Unavailable } from '../../platform/failures.js';
import type { Tally } from '../reader.js';
import type { Credentials } from './credentials.js';
import { MissingPermission, statusOf, toFailure } from './errors.js';

export interface GitHubRequest {
  /** `owner/name` or `owner/*`, which picks the installation. */
  repo: string;
  method?: 'GET' | 'POST' | 'PATCH' | 'DELETE';
  /** From the API's base, or `graphql`. Anything that a user typed must be encoded. */
  path: string;
  body?: object;
  etag?: string;
  /** A media type other than GitHub's plain JSON. */
  accept?: string;
  tally?: Tally;
  /** The answer's `data` is then a stream of bytes. */
  stream?: boolean;
  /** Asks for the rest of the body from here. A server may send it all anyway. */
  fromByte?: number;
  /** It is not begun after this time, on the clock of `performance`. */
  notAfter?: number;
  /** Throws a failure that came as a 200, so that it too is tried again if the token is out of date. */
  check?: (answer: GitHubAnswer) => void;
}

export interface GitHubAnswer {
  /** 304 comes back here, and is not thrown. */
  status: number;
  data?: unknown;
  headers: Record<string, string | number | undefined>;
}

/** Each method fails with `Refusal` or `Unavailable`, and nothing else. */
export interface GitHub {
  request(request: GitHubRequest): Promise<GitHubAnswer>;
  confirmAccess(repo: string): Promise<unknown>;
  accountPath(): Promise<string>;
}

const timeoutMs = 15_000;
const silent = (): void => undefined;

export function createOctokit(apiUrl: string): Octokit {
  const octokit = new Octokit({
    baseUrl: apiUrl,
    userAgent: 'doorsill',
    log: { debug: silent, info: silent, warn: silent, error: silent },
    // Here, so that the App's own requests for tokens have a deadline too.
    request: {
      fetch: (url: string, init: RequestInit) => fetch(url, { ...init, signal: AbortSignal.timeout(timeoutMs) }),
    },
  });
  octokit.hook.before('request', ({ headers }) => void (headers['x-github-api-version'] = '2022-11-28'));
  return octokit;
}

export function createGitHub(apiUrl: string, credentialsFor: (octokit: Octokit) => Credentials): GitHub {
  const octokit = createOctokit(apiUrl);
  const credentials = credentialsFor(octokit);
  // Enterprise Server has REST at /api/v3, and GraphQL beside it.
  const graphqlUrl = `${apiUrl.replace(/\/v3$/, '')}/graphql`;

  async function send(
    { method = 'GET', path, body, etag, accept, tally, stream, fromByte, notAfter = Infinity }: GitHubRequest,
    token: string,
  ): Promise<GitHubAnswer> {
    if (performance.now() > notAfter) throw new Unavailable('GitHub was too slow for this attempt.');
    if (tally) tally.requests += 1;
    const range = fromByte ? `bytes=${fromByte}-` : undefined;
    const headers = { authorization: `token ${token}`, 'if-none-match': etag, range, ...(accept && { accept }) };
    try {
      return await octokit.request({
        method,
        url: path === 'graphql' ? graphqlUrl : path,
        headers,
        request: { parseSuccessResponseBody: !stream },
        ...(body && { data: body }),
      });
    } catch (error) {
      if (statusOf(error) !== 304) throw error;
      if (tally) tally.notModified += 1;
      return { status: 304, headers: {} };
    }
  }

  async function sendWithToken(request: GitHubRequest): Promise<GitHubAnswer> {
    const token = await credentials.token(request.repo);
    const sendWith = async (one: string): Promise<GitHubAnswer> => {
      const answer = await send(request, one);
      request.check?.(answer);
      return answer;
    };
    return sendWith(token).catch(async (error: unknown) => {
      const mayBeOutdated = toFailure(error) instanceof MissingPermission;
      const needsNewToken = mayBeOutdated ? await credentials.isOutdated(request.repo, token) : statusOf(error) === 401;
      if (!needsNewToken) throw error;
      return sendWith(await credentials.token(request.repo, token));
    });
  }

  const fail = (error: unknown): never => {
    throw toFailure(error);
  };
  return {
    request: (request) => sendWithToken(request).catch(fail),
    accountPath: () => credentials.accountPath().catch(fail),
    confirmAccess: (repo) => credentials.confirmAccess(repo).catch(fail),
  };
}
