// Requests to the code host. They use Node's own client, which copies no body and follows no redirect.
import { type IncomingMessage, type OutgoingHttpHeaders, request as plainRequest } from 'node:http';
import { request as secureRequest } from 'node:https';
import { finished, type Readable } from 'node:stream';
import { Refusal, Unavailable } from '../../platform/failures.js';
import type { GitRemote } from '../../providers/git-host.js';
import { codeProvider, providers } from '../../providers/provider.js';

/** The host can be silent for minutes while it counts or checks objects. */
export const silenceMs = 300_000;

export interface Outgoing {
  method: 'GET' | 'POST' | 'PUT';
  headers?: OutgoingHttpHeaders;
  /** Sent first. */
  head?: Buffer | string;
  /** The caller's request. If the host stops reading, it is left open, so that the caller can be told. */
  body?: Readable;
}

/** Resolves when the answer's headers have come. */
export function send(url: string, { method, headers = {}, head, body }: Outgoing): Promise<IncomingMessage> {
  const given = Object.entries(headers).filter(([, value]) => value !== undefined);
  const request = (url.startsWith('https:') ? secureRequest : plainRequest)(url, {
    method,
    headers: { 'user-agent': 'git/doorsill', ...Object.fromEntries(given) },
    timeout: silenceMs,
  });
  return new Promise((resolve, reject) => {
    request
      .on('response', resolve)
      .on('timeout', () => request.destroy(new Error('it fell silent')))
      .on('error', (error) =>
        reject(new Unavailable(`The connection to ${hostName} failed: ${error.message}. Try again.`)),
      );
    if (!body) return void request.end(head);
    if (head) request.write(head);
    body.pipe(request);
    finished(body, (error) => error && request.destroy(new Error('the caller left')));
  });
}

/** Sends with the remote's credential, and resolves only with a success. What is not a stream gets a second try. */
export async function sendToRemote(
  remote: GitRemote,
  path: string,
  outgoing: Outgoing,
  mayRepeat = outgoing.body === undefined,
): Promise<IncomingMessage> {
  const authorization = await remote.authorization();
  const answer = await send(remote.url + path, { ...outgoing, headers: { ...outgoing.headers, authorization } });
  if (answer.statusCode === 200) return answer;
  answer.destroy();
  if (authorization === undefined && [401, 404].includes(answer.statusCode ?? 0))
    throw new Refusal(
      'not-found',
      `That submodule is not public, and Doorsill's ${hostName} App is not installed on it.`,
    );
  // It has expired or been revoked, or the repository has changed since it was issued.
  if ([401, 403, 404].includes(answer.statusCode ?? 0)) {
    remote.forgetCredential();
    if (mayRepeat) return sendToRemote(remote, path, outgoing, false);
  }
  throw new HostRefused(answer.statusCode ?? 0);
}

const hostName = providers[codeProvider].name;

/** The host's own words are left out, since they may repeat the credential. */
export class HostRefused extends Unavailable {
  constructor(readonly status: number) {
    super(
      status === 401
        ? `Doorsill's token for ${hostName} had expired. Try again, and it will have a new one.`
        : `${hostName} answered HTTP ${status}.${status >= 500 || status === 429 ? ' Try again.' : ''}`,
    );
  }
}
