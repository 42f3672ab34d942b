// The ways in, which are outside the API.
import { successOf } from '../../client/http.js';
import { api, cache, forgetSignIn, hasStatus, root } from './client.js';

async function send(path: string, init?: RequestInit): Promise<Response> {
  return successOf(await fetch(`${root}/sign-in/${path}`, init), root).catch((error: Error) => {
    // Elsewhere a 401 means that the browser's own sign-in has ended. Here it is about a link.
    throw hasStatus(error, 401) ? new Error(error.message) : error;
  });
}

/** Takes a whole link, or only its code. */
const withCode = (link: string): RequestInit => ({
  method: 'POST',
  headers: { 'Content-Type': 'application/json' },
  body: JSON.stringify({ code: link.trim().split('#').at(-1)?.slice(0, 200) }),
});

export async function readMethods(): Promise<{ linearUrl: string | null }> {
  return (await send('methods')).json() as Promise<{ linearUrl: string | null }>;
}

/** The handle is null for the first admin, who is made when the link is used. */
export async function readLinkHolder(link: string): Promise<{ handle: string | null }> {
  return (await send('link/holder', withCode(link))).json() as Promise<{ handle: string | null }>;
}

export async function redeem(link: string): Promise<void> {
  await send('link', withCode(link));
  forgetSignIn();
  cache.setQueryData(['me'], await api.me());
}
