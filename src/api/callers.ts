import { timingSafeEqual } from 'node:crypto';
import type { Request } from 'express';
import type { Account } from '../domain/accounts.js';
import { Refusal } from '../domain/failures.js';
import type { Secret } from '../domain/secret.js';
import { hashToken } from '../domain/tokens.js';
import type { Database } from '../store/database.js';
import { findTokenHolder } from '../store/tokens.js';

/** Who is calling, by bearer token alone: a caller on loopback may be a tunnel. Each method refuses anyone else. */
export interface Callers {
  anyone(request: Request): Promise<Account | 'admin'>;
  admin(request: Request): Promise<void>;
  agent(request: Request): Promise<Account>;
  /** Looks the token up again, for a request that has waited. */
  recheck(request: Request): Promise<void>;
}

export function createCallers(db: Database, adminToken: Secret): Callers {
  const identified = new WeakMap<Request, Promise<Account | 'admin'>>();

  async function identify(request: Request): Promise<Account | 'admin'> {
    const token = request.get('Authorization')?.match(/^Bearer +(\S+)$/i)?.[1];
    if (!token) throw new Refusal('unauthenticated', 'Send a token in the header "Authorization: Bearer TOKEN".');
    if (timingSafeEqual(hashToken(token), hashToken(await adminToken.read()))) return 'admin';
    const account = await findTokenHolder(db, token);
    if (!account) throw new Refusal('unauthenticated', 'This token is not valid. It may have been rotated.');
    return account;
  }

  function anyone(request: Request): Promise<Account | 'admin'> {
    const caller = identified.get(request) ?? identify(request);
    identified.set(request, caller);
    return caller;
  }

  return {
    anyone,
    async recheck(request) {
      await identify(request);
    },
    async admin(request) {
      if ((await anyone(request)) !== 'admin') throw new Refusal('forbidden', 'This needs the admin token.');
    },
    async agent(request) {
      const caller = await anyone(request);
      if (caller === 'admin' || caller.kind !== 'agent') throw new Refusal('forbidden', "This needs an agent's token.");
      return caller;
    },
  };
}
