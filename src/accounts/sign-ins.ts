import { type Database, type Queryable, transaction } from '../platform/postgres/database.js';
import { hashToken, newToken } from '../platform/token.js';
import type { Account } from './account.js';
import { getOrCreateIdentified } from './identities.js';
import { linkHours, type SignIn, signInDays } from './sign-in.js';

/** For a user, or with null for the operator. It replaces their unused link, so one left in an old log is worthless. */
export async function issueLinkCode(db: Queryable, accountId: string | null): Promise<string> {
  const code = newToken();
  await db.query(
    `WITH replaced AS (DELETE FROM sign_in_links WHERE account_id IS NOT DISTINCT FROM $2 OR expires_at < now())
     INSERT INTO sign_in_links VALUES ($1, $2, now() + make_interval(hours => $3))`,
    [hashToken(code), accountId, linkHours],
  );
  return code;
}

const operator = { identity: 'operator', name: 'admin', admin: true };
const isUsableLink = `sha256 = $1 AND expires_at > now()
  AND NOT EXISTS (SELECT FROM accounts WHERE id = account_id AND removed_at IS NOT NULL)`;

/** Whom a link would sign in, without using it up. The handle is null for an operator who has yet to be made. */
export async function findLinkHolder(db: Queryable, code: string): Promise<{ handle: string | null } | undefined> {
  const { rows } = await db.query<{ handle: string | null }>(
    `SELECT (SELECT handle FROM accounts WHERE removed_at IS NULL AND coalesce(id = account_id, identity = $2))
     FROM sign_in_links WHERE ${isUsableLink}`,
    [hashToken(code), operator.identity],
  );
  return rows[0];
}

/** Uses the link up, and returns the new sign-in's secret. Of several callers with one code, one succeeds. */
export function redeemLinkCode(db: Database, code: string, userAgent: string): Promise<string | undefined> {
  return transaction(db, async (tx) => {
    const { rows } = await tx.query<{ accountId: string | null }>(
      `DELETE FROM sign_in_links WHERE ${isUsableLink} RETURNING account_id AS "accountId"`,
      [hashToken(code)],
    );
    if (!rows[0]) return undefined;
    return addSignIn(tx, rows[0].accountId ?? (await getOrCreateIdentified(tx, operator)), 'link', userAgent);
  });
}

/** Returns the secret for its cookie. Only the hash is kept. */
export async function addSignIn(
  db: Queryable,
  accountId: string,
  method: SignIn['method'],
  userAgent: string,
): Promise<string> {
  const secret = newToken();
  await db.query(
    `WITH expired AS (DELETE FROM sign_ins WHERE expires_at < now())
     INSERT INTO sign_ins (sha256, account_id, method, user_agent, expires_at)
     VALUES ($1, $2, $3, left($4, 500), now() + make_interval(days => $5))`,
    [hashToken(secret), accountId, method, userAgent, signInDays[method]],
  );
  return secret;
}

const liveSignIns = `sign_ins JOIN accounts ON accounts.id = account_id AND removed_at IS NULL AND expires_at > now()`;

/** By the newest of these sign-ins that has not ended. */
export async function findSignedIn(db: Queryable, secrets: string[]): Promise<Account | undefined> {
  const { rows } = await db.query<Account>(
    `SELECT accounts.id, handle, kind, is_admin AS "isAdmin", sign_ins.id AS "signInId" FROM ${liveSignIns}
     WHERE sha256 = ANY ($1) ORDER BY sign_ins.created_at DESC LIMIT 1`,
    [secrets.map(hashToken)],
  );
  return rows[0];
}

/** One user's, or with null everyone's. Newest first. */
export async function listSignIns(db: Queryable, accountId: string | null): Promise<Omit<SignIn, 'current'>[]> {
  const { rows } = await db.query<Omit<SignIn, 'current'>>(
    `SELECT sign_ins.id, handle AS user, method, user_agent AS "userAgent",
       to_json(sign_ins.created_at) #>> '{}' AS "createdAt", to_json(expires_at) #>> '{}' AS "expiresAt"
     FROM ${liveSignIns} WHERE account_id = coalesce($1, account_id) ORDER BY sign_ins.created_at DESC`,
    [accountId],
  );
  return rows;
}

/** False if there was none, or it is not that user's. */
export async function revokeSignIn(db: Queryable, id: string, accountId: string | null): Promise<boolean> {
  const query = 'DELETE FROM sign_ins WHERE id = $1 AND account_id = coalesce($2, account_id)';
  return (await db.query(query, [id, accountId])).rowCount === 1;
}

export async function revokeAllSignIns(db: Queryable, accountId: string): Promise<void> {
  await db.query(
    'WITH unused AS (DELETE FROM sign_in_links WHERE account_id = $1) DELETE FROM sign_ins WHERE account_id = $1',
    [accountId],
  );
}
