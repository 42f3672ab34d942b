import { Refusal } from '../platform/failures.js';
import { type Database, rosterTransaction } from '../platform/postgres/database.js';
import type { Agent, Role } from './account.js';
import { findSupervisor, namedAgent } from './agents.js';
import { createChannel } from './channels.js';
import { issueToken } from './tokens.js';

export interface NewAgent {
  handle: string;
  role: Role;
  parent?: string;
}

/** The first agent is the supervisor. A later one reports to it, unless another parent is named. */
export function addAgent(db: Database, { handle, role, parent }: NewAgent): Promise<Agent & { token: string }> {
  return rosterTransaction(db, async (tx) => {
    const above = parent === undefined ? await findSupervisor(tx) : await namedAgent(tx, parent, 'parent');
    if (!above && role === 'peer') {
      throw new Refusal('invalid', 'role: The first agent is the supervisor, so it must be a manager.');
    }
    if (above?.role === 'peer' && role === 'manager') {
      throw new Refusal('invalid', `parent: ${above.handle} is a peer, and a manager reports to a manager.`);
    }

    const { rows } = await tx.query<{ id: string }>(
      `INSERT INTO accounts (handle, kind) VALUES ($1, 'agent') ON CONFLICT DO NOTHING RETURNING id`,
      [handle],
    );
    const id = rows[0]?.id;
    if (!id) throw new Refusal('conflict', `handle: ${handle} is taken.`);
    const parentId = above?.id ?? null;
    await tx.query('INSERT INTO agents (id, role, parent_id) VALUES ($1, $2, $3)', [id, role, parentId]);

    const homeChannelId = await createChannel(tx, { name: handle, kind: 'home', agentId: id });
    if (!above) await createChannel(tx, { name: 'routing', kind: 'routing', agentId: id });
    return { id, handle, role, parentId, homeChannelId, token: await issueToken(tx, id) };
  });
}
