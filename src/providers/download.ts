import { Refusal, Unavailable } from '../platform/failures.js';
import { fileLimits, tooLarge } from '../platform/shared/files.js';
import type { FileBytes } from './file-host.js';
import { type Provider, providers } from './provider.js';

export interface Download {
  provider: Provider;
  url: string;
  isOwnHost: (url: URL) => boolean;
  /** Sent to the first URL's origin, and to no other. */
  headers?: Record<string, string>;
  signal: AbortSignal;
}

const mostRedirects = 5;

/** Begins to download a provider's file. Each redirect is checked before it is followed. */
export async function download({ provider, url, isOwnHost, headers, signal }: Download): Promise<FileBytes> {
  const { name } = providers[provider];
  const first = URL.parse(url);
  let next = first;
  for (let redirects = 0; redirects <= mostRedirects; redirects++) {
    if (!next || !isOwnHost(next)) throw new Refusal('forbidden', `It is not on one of ${name}'s own hosts.`);
    const response: Response = await fetch(next, {
      headers: next.origin === first?.origin ? headers : undefined,
      redirect: 'manual',
      signal,
    }).catch(() => {
      throw new Unavailable(`${name} did not answer.`);
    });
    const { status, body } = response;
    const isTooLarge = Number(response.headers.get('Content-Length')) > fileLimits.bytes;
    if (status === 200 && body && !isTooLarge)
      return { bytes: body, claimedType: response.headers.get('Content-Type') };
    await body?.cancel();
    const location = response.headers.get('Location');
    if (status === 200) throw new Refusal('invalid', tooLarge);
    if (status < 300 || status >= 400 || location === null) throw failureFor(name, status);
    next = URL.parse(location, next.href);
  }
  throw new Refusal('invalid', `${name} redirected too many times.`);
}

export function failureFor(providerName: string, status: number): Refusal | Unavailable {
  const said = `${providerName} answered HTTP ${status}.`;
  if (status >= 500 || [408, 429].includes(status)) return new Unavailable(said);
  return new Refusal(status === 401 ? 'unauthenticated' : 'not-found', said);
}
