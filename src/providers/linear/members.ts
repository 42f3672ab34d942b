import { z } from 'zod';
import { read } from './ask.js';
import type { LinearApi } from './client.js';
import { query } from './queries.js';

const userQuery = query(
  'query Member($id: String!) { user(id: $id) { active guest app } }',
  z.object({ user: z.object({ active: z.boolean(), guest: z.boolean(), app: z.boolean() }) }),
);

/**
 * Whether someone other than a session's creator may grant its permissions. If no person began the session, any
 * full member of the workspace may: the same people who can sign in to Doorsill with Linear.
 */
export async function mayGrantFor(api: LinearApi, creatorId: string | null, userId: string): Promise<boolean> {
  if (creatorId !== null && !(await read(api, userQuery, { id: creatorId })).user.app) return false;
  const { active, guest, app } = (await read(api, userQuery, { id: userId })).user;
  return active && !guest && !app;
}
