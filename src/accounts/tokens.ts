import { prepared, type Queryable } from '../platform/postgres/database.js';
import { hashToken, newToken } from '../platform/token.js';
import type { Account } from './account.js';

/** Replaces the account's token. Only the hash is kept, so this is the one chance to read it. */
export async function issueToken(db: Queryable, accountId: string): Promise<string> {
  const token = newToken();
  await db.query(
    `INSERT INTO tokens (sha256, account_id) VALUES ($1, $2)
     ON CONFLICT (account_id) DO UPDATE SET sha256 = $1, rotated_at = now()`,
    [hashToken(token), accountId],
  );
  return token;
}

export async function findTokenHolder(db: Queryable, token: string): Promise<Account | undefined> {
  const { rows } = await db.query<Account>(
    prepared(`SELECT id, handle, kind, is_admin AS "isAdmin" FROM tokens JOIN accounts ON id = account_id
       WHERE sha256 = $1 AND removed_at IS NULL`),
    [hashToken(token)],
  );
  return rows[0];
}
