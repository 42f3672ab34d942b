import { timingSafeEqual } from 'node:crypto';
import type { Request, RequestHandler } from 'express';
import type { Account, Caller } from '../accounts/account.js';
import { findSignedIn } from '../accounts/sign-ins.js';
import { findTokenHolder } from '../accounts/tokens.js';
import { findTopicTokenHolder } from '../conversations/topic-tokens.js';
import { Refusal } from '../platform/failures.js';
import { limitEach } from '../platform/limit-each.js';
import type { Database } from '../platform/postgres/database.js';
import type { Secret } from '../platform/settings/secret.js';
import { topicTokenPrefix } from '../platform/shared/topic-token.js';
import { hashToken } from '../platform/token.js';
import type { Cookies } from './cookies.js';
import { capEachCaller, type RequestLane } from './in-flight.js';
import { limitEachCaller } from './limits.js';

export interface CallerFor {
  anyone: Caller;
  admin: Caller;
  person: Caller;
  author: Account;
  user: Account;
  agent: Account;
}

/** Each topic token has limits of its own, so that one topic cannot use up those of its runner. */
export const idOf = (caller: Caller): string =>
  caller === 'admin' ? caller : [caller.id, caller.onlyTopicId].filter(Boolean).join('/');

export const bearerToken = (request: Request): string | undefined =>
  request.get('Authorization')?.match(/^Bearer +(\S+)$/i)?.[1];

const isKind = (kind: Account['kind']) => (caller: Caller) => caller !== 'admin' && caller.kind === kind;

export const accessRules: Record<keyof CallerFor, { token: string; admits(caller: Caller): boolean }> = {
  anyone: { token: 'any token', admits: () => true },
  admin: { token: "the admin token, or an admin's", admits: (caller) => caller === 'admin' || caller.isAdmin === true },
  person: { token: "a user's token, or the admin token", admits: (caller) => !isKind('agent')(caller) },
  author: { token: "an agent's token, or a user's from `doorsill user add`", admits: (caller) => caller !== 'admin' },
  user: { token: "a user's token, from `doorsill user add`", admits: isKind('user') },
  agent: { token: "an agent's token", admits: isKind('agent') },
};

/** Who is calling, by bearer token or sign-in alone: a caller on loopback may be a tunnel. */
export interface Callers {
  require<Access extends keyof CallerFor>(access: Access, request: Request): Promise<CallerFor[Access]>;
  /** Looks the token up again, for a request that has waited. */
  recheck(request: Request): Promise<void>;
  /** Refuses a stranger, and a caller past its rate. Every router that uses it shares one count. */
  limit: RequestHandler;
  /** Holds a request until its caller has room in that lane. These counts are shared too. */
  cap: Record<RequestLane, RequestHandler>;
}

export function createCallers(db: Database, adminToken: Secret, cookies: Cookies): Callers {
  const identified = new WeakMap<Request, Promise<Caller>>();
  // A token is looked up before its caller's cap can apply.
  const lookUp = limitEach(4);

  function identifyOnce(request: Request): Promise<Caller> {
    const identifying = identified.get(request) ?? identify(request);
    identified.set(request, identifying);
    return identifying;
  }

  async function identify(request: Request): Promise<Caller> {
    const secrets = request.get('Authorization')?.match(/^Bearer/i) ? [] : cookies.readSignIns(request);
    if (secrets.length > 0) return identifySignedIn(request, secrets);
    const token = bearerToken(request);
    if (!token) throw new Refusal('unauthenticated', 'Send a token in the header "Authorization: Bearer TOKEN".');
    if (timingSafeEqual(hashToken(token), hashToken(await adminToken.read()))) return 'admin';
    const isForTopic = token.startsWith(topicTokenPrefix);
    const account = await lookUp(token, () => (isForTopic ? findTopicTokenHolder : findTokenHolder)(db, token));
    const why = isForTopic
      ? "Its topic may have been handed off, or its agent's token rotated"
      : 'It may have been rotated';
    if (!account) throw new Refusal('unauthenticated', `This token is not valid. ${why}.`);
    return account;
  }

  async function identifySignedIn(request: Request, secrets: string[]): Promise<Account> {
    cookies.requireOwnPage(request);
    const account = await lookUp(secrets.join(), () => findSignedIn(db, secrets));
    if (!account) throw new Refusal('unauthenticated', 'This sign-in has ended. Sign in again.');
    return account;
  }

  const idOfCaller = async (request: Request): Promise<string> => idOf(await identifyOnce(request));

  return {
    async require<Access extends keyof CallerFor>(access: Access, request: Request) {
      const caller = await identifyOnce(request);
      if (!accessRules[access].admits(caller))
        throw new Refusal('forbidden', `This needs ${accessRules[access].token}.`);
      return caller as CallerFor[Access];
    },
    async recheck(request) {
      await identify(request);
    },
    limit: limitEachCaller(idOfCaller),
    cap: {
      requests: capEachCaller('requests', idOfCaller),
      heartbeats: capEachCaller('heartbeats', idOfCaller),
      appends: capEachCaller('appends', idOfCaller),
    },
  };
}
