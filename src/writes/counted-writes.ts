// The writes that count against the budget. Each counts from when it is asked for until an hour after it is made, so
// those that an outage has held up cannot pass a limit when they all go out.
import { msAgoSql, type Queryable } from '../platform/postgres/database.js';
import type { Provider } from '../providers/provider.js';
import type { CountedWrite } from './budget.js';

/** SQL. Each attempt renews it, so only a write that nothing works on any more runs out. */
export const whileUnmadeSql = `now() + interval '1 hour'`;

export async function listCountedWrites(
  db: Queryable,
  provider: Provider,
): Promise<(CountedWrite & { agent: string })[]> {
  const { rows } = await db.query<CountedWrite & { agent: string }>(
    `SELECT agent_id AS "agentId", handle AS agent, greatest(${msAgoSql('counted_at')}, 0) AS "msAgo"
     FROM forge_writes JOIN accounts ON accounts.id = agent_id
     WHERE counted_at > now() - interval '1 hour' AND request ->> 'provider' = $1`,
    [provider],
  );
  return rows;
}

/** Whether the request has been paid for, so that a repeat of it is free. */
export async function isCounted(db: Queryable, agentId: string, requestId: string): Promise<boolean> {
  const { rowCount } = await db.query(
    'SELECT FROM forge_writes WHERE agent_id = $1 AND request_id = $2 AND (counted_at IS NOT NULL OR result IS NOT NULL)',
    [agentId, requestId],
  );
  return rowCount === 1;
}

const countedAt = { unmade: whileUnmadeSql, unstarted: 'now()', refused: 'NULL' };

/** Leaves alone a write that has been made. */
export async function countWriteAs(db: Queryable, id: string, state: keyof typeof countedAt): Promise<void> {
  await db.query(`UPDATE forge_writes SET counted_at = ${countedAt[state]} WHERE id = $1 AND result IS NULL`, [id]);
}
