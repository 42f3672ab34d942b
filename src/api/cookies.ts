import { createHash } from 'node:crypto';
import { parse } from 'cookie';
import type { CookieOptions, Request, Response } from 'express';
import { Refusal } from '../platform/failures.js';

/** Of each kind, so that neither a request's headers nor a lookup can grow without end. */
const mostCookies = 10;
const attemptMs = 600_000;

export interface Cookies {
  /**
   * This Doorsill's own cookie. With none, those set under any other name: the name changes with the public URL, and
   * that must sign nobody out.
   */
  readSignIns(request: Request): string[];
  setSignIn(response: Response, secret: string, days: number): void;
  /** Each attempt at OAuth has a cookie of its own, named by its state, so that two tabs can both begin one. */
  keepAttempt(response: Response, state: string, value: string): void;
  /** Reads it, and tells the browser to forget it. */
  takeAttempt(response: Response, state: string): string | undefined;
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
  const [signInPrefix, attemptPrefix] = ['doorsill-sign-in-', `doorsill-oauth-${mark}-`];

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
    readSignIns(request) {
      const all = cookiesUnder(request, signInPrefix);
      const own = all.get(mark);
      return own ? [own] : [...all.values()].slice(-mostCookies);
    },

    setSignIn(response, secret, days) {
      response.cookie(signInPrefix + mark, secret, { ...options(response.req), maxAge: days * 86_400_000 });
    },

    keepAttempt(response, state, value) {
      // A browser sends the oldest first.
      for (const old of [...cookiesUnder(response.req, attemptPrefix).keys()].slice(0, 1 - mostCookies))
        response.clearCookie(attemptPrefix + old, options(response.req));
      response.cookie(attemptPrefix + state, value, { ...options(response.req), maxAge: attemptMs });
    },

    takeAttempt(response, state) {
      const value = cookiesUnder(response.req, attemptPrefix).get(state);
      if (value) response.clearCookie(attemptPrefix + state, options(response.req));
      return value;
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

/** By the rest of each one's name. */
function cookiesUnder(request: Request, prefix: string): Map<string, string> {
  return new Map(
    Object.entries(parse(request.get('Cookie') ?? '')).flatMap(([name, value]) => {
      const rest = name.slice(prefix.length);
      return value && name.startsWith(prefix) && /^[\w-]+$/.test(rest) ? [[rest, value]] : [];
    }),
  );
}
