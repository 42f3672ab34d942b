import type { Queryable } from '../platform/postgres/database.js';
import { isReservedHandle } from './account.js';
import { handleFrom } from './sign-in.js';

interface Identified {
  identity: string;
  /** Only suggests a handle. It never matches an account, since anyone can take any name at a provider. */
  name: string;
  admin: boolean;
}

/** The ID of the user with this identity. A new one gets the first free handle of `name`, `name-2` and so on. */
export async function getOrCreateIdentified(db: Queryable, { identity, name, admin }: Identified): Promise<string> {
  for (let copy = 1; ; copy++) {
    const handle = copy === 1 ? handleFrom(name) : `${handleFrom(name)}-${copy}`;
    if (isReservedHandle(handle)) continue;
    await db.query(
      `INSERT INTO accounts (handle, kind, is_admin, identity) VALUES ($1, 'user', $2, $3) ON CONFLICT DO NOTHING`,
      [handle, admin, identity],
    );
    const query = 'SELECT id FROM accounts WHERE identity = $1 AND removed_at IS NULL';
    const [user] = (await db.query<{ id: string }>(query, [identity])).rows;
    if (user) return user.id;
  }
}

export async function wasRemoved(db: Queryable, identity: string): Promise<boolean> {
  const { rowCount } = await db.query('SELECT FROM accounts WHERE identity = $1 AND removed_at IS NOT NULL', [
    identity,
  ]);
  return rowCount !== 0;
}
