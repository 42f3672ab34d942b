import { createHash } from 'node:crypto';
import { parse } from 'cookie';
import type { CookieOptions, Request, Response } from 'express';
import { Refusal } from '../platform/failures.js';

type Purpose = 'sign-in' | 'oauth';

export interface Cookies {
  read(request: Request, purpose: Purpose): string | undefined;
  set(response: Response, purpose: Purpose, value: string, seconds: number): void;
  /** Refuses a change that a page of another origin asked for. `SameSite` would let a sibling host or port through. */
  requireOwnPage(request: Request): void;
}

export function createCookies({ publicUrl, port }: { publicUrl: string | undefined; port: number }): Cookies {
  const site = publicUrl === undefined ? undefined : new URL(publicUrl);
  // A browser shares cookies between the ports of a host, and two Doorsills can run side by side.
  const mark = createHash('sha256')
    .update(`${publicUrl ?? port}`)
    .digest('hex')
    .slice(0, 8);
  const nameOf = (purpose: Purpose): string => `doorsill-${purpose}-${mark}`;

  function options({ headers }: Request): CookieOptions {
    // Other apps under the public host must not be sent it. Reached directly, Doorsill has no prefix.
    const isPublic = site !== undefined && (headers.origin ?? site.origin) === site.origin;
    return {
      httpOnly: true,
      sameSite: 'lax',
      secure: site?.protocol === 'https:',
      path: isPublic ? site.pathname : '/',
    };
  }

  return {
    read: (request, purpose) => parse(request.get('Cookie') ?? '')[nameOf(purpose)],

    set(response, purpose, value, seconds) {
      response.cookie(nameOf(purpose), value, { ...options(response.req), maxAge: seconds * 1000 });
    },

    requireOwnPage(request) {
      if (['GET', 'HEAD'].includes(request.method)) return;
      const relation = request.get('Sec-Fetch-Site');
      // Over plain http, a browser sends only the origin.
      const ownOrigins = [site?.origin, `http://${request.get('Host')}`];
      if (relation ? relation === 'same-origin' : ownOrigins.includes(request.get('Origin') ?? '')) return;
      throw new Refusal('forbidden', "A sign-in serves only Doorsill's own pages. From elsewhere, send a token.");
    },
  };
}
