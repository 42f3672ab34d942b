import { type Queryable, theRow } from '../platform/postgres/database.js';

interface NewChannel {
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
  await addMember(db, id, agentId);
  return id;
}

export async function channelIdOf(db: Queryable, agent: string, kind: NewChannel['kind']): Promise<string> {
  const query = `SELECT channels.id FROM channels JOIN accounts ON accounts.id = agent_id WHERE handle = $1 AND channels.kind = $2`;
  return theRow(await db.query<{ id: string }>(query, [agent, kind])).id;
}

export async function addMember(db: Queryable, channelId: string, accountId: string): Promise<void> {
  await db.query('INSERT INTO channel_members (channel_id, account_id) VALUES ($1, $2) ON CONFLICT DO NOTHING', [
    channelId,
    accountId,
  ]);
}

export async function isMember(db: Queryable, channelId: string, accountId: string): Promise<boolean> {
  const { rowCount } = await db.query('SELECT FROM channel_members WHERE channel_id = $1 AND account_id = $2', [
    channelId,
    accountId,
  ]);
  return rowCount === 1;
}
