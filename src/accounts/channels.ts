import { type Queryable, theRow } from '../platform/postgres/database.js';
import { run, type Statement, write } from '../platform/postgres/statement.js';

export interface NewChannel {
  name: string;
  kind: 'home' | 'routing';
  agentId: string;
}

export async function createChannel(db: Queryable, { name, kind, agentId }: NewChannel): Promise<string> {
  const { id } = theRow(
    await db.query<{ id: string }>('INSERT INTO channels (name, kind, agent_id) VALUES ($1, $2, $3) RETURNING id', [
      name,
      kind,
      agentId,
    ]),
  );
  await run(db, addMember(id, agentId));
  return id;
}

/** SQL: the channel of the agent whose handle is `$1`, of the kind `$2`. */
export const channelIdSql = `SELECT channels.id FROM channels JOIN accounts ON accounts.id = agent_id
  WHERE handle = $1 AND channels.kind = $2`;

export async function channelIdOf(db: Queryable, agent: string, kind: NewChannel['kind']): Promise<string> {
  return theRow(await db.query<{ id: string }>(channelIdSql, [agent, kind])).id;
}

export function addMember(channelId: string, accountId: string): Statement<void> {
  return write('INSERT INTO channel_members (channel_id, account_id) VALUES ($1, $2) ON CONFLICT DO NOTHING', [
    channelId,
    accountId,
  ]);
}
