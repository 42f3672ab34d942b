import { Refusal } from '../platform/failures.js';
import { type Database, type Queryable, transaction } from '../platform/postgres/database.js';
import { issueToken } from './tokens.js';

export interface User {
  id: string;
  handle: string;
  admin: boolean;
}

const selectUsers = `SELECT id, handle, is_admin AS admin FROM accounts WHERE kind = 'user' AND removed_at IS NULL`;

export function addUser(db: Database, { handle, admin }: Omit<User, 'id'>): Promise<User & { token: string }> {
  return transaction(db, async (tx) => {
    const { rows } = await tx.query<{ id: string }>(
      `INSERT INTO accounts (handle, kind, is_admin) VALUES ($1, 'user', $2) ON CONFLICT DO NOTHING RETURNING id`,
      [handle, admin],
    );
    if (!rows[0]) throw new Refusal('conflict', `handle: ${handle} is taken.`);
    return { id: rows[0].id, handle, admin, token: await issueToken(tx, rows[0].id) };
  });
}

export async function listUsers(db: Queryable): Promise<User[]> {
  return (await db.query<User>(`${selectUsers} ORDER BY handle`)).rows;
}

export async function namedUser(db: Queryable, handle: string): Promise<User> {
  const { rows } = await db.query<User>(`${selectUsers} AND handle = $1`, [handle]);
  if (!rows[0]) throw new Refusal('not-found', `There is no user named ${handle}.`);
  return rows[0];
}

export async function setAdmin(db: Queryable, id: string, admin: boolean): Promise<void> {
  await db.query('UPDATE accounts SET is_admin = $2 WHERE id = $1', [id, admin]);
}

/** The account stays, as the author of its messages. */
export async function removeUser(db: Queryable, id: string): Promise<void> {
  await db.query(
    'WITH revoked AS (DELETE FROM tokens WHERE account_id = $1) UPDATE accounts SET removed_at = now() WHERE id = $1',
    [id],
  );
}
