import type { Account } from '../accounts/account.js';
import { getAgent } from '../accounts/agents.js';
import { canSee, getTopic } from '../conversations/topics.js';
import { Refusal } from '../platform/failures.js';
import { type Database, type Queryable, theRow, transaction } from '../platform/postgres/database.js';
import type { Write, WriteRequest, Written } from '../providers/writer.js';
import { claimOwnership } from '../subscriptions/ownership.js';
import { whileUnmadeSql } from './counted-writes.js';
import { chooseListener } from './listener.js';

export interface StoredWrite extends Write {
  agentId: string;
  topicId: string | null;
  asTopicAgent: boolean;
  createdAt: Date;
  /** Since a call may last have been on its way. Null if none has been, and negative while one may yet begin. */
  sinceAttemptMs: number | null;
  /** The same moment, exactly as it is stored. */
  attemptedAt: string | null;
  result: Written | null;
}

/** Returns the write's ID, which is the same for a repeat. */
export async function recordWrite(
  db: Queryable,
  agentId: string,
  requestId: string,
  topicId: string | undefined,
  request: WriteRequest,
): Promise<string> {
  const { id, isSame } = theRow(
    await db.query<{ id: string; isSame: boolean }>(
      `INSERT INTO forge_writes (agent_id, request_id, topic_id, request, as_topic_agent, counted_at)
       VALUES ($1, $2, $3, $4, EXISTS (SELECT FROM topics JOIN channels ON channels.id = channel_id WHERE topics.id = $3 AND agent_id = $1),
         ${whileUnmadeSql})
       ON CONFLICT (agent_id, request_id) DO UPDATE SET
         counted_at = CASE WHEN forge_writes.result IS NULL THEN excluded.counted_at ELSE forge_writes.counted_at END
       RETURNING id, request - 'repo' = $4::jsonb - 'repo' AS "isSame"`,
      [agentId, requestId, topicId, request],
    ),
  );
  if (!isSame)
    throw new Refusal('conflict', 'requestId: You have used it for another write. Leave it out, or pick a new one.');
  return id;
}

export async function getWrite(db: Queryable, id: string): Promise<StoredWrite> {
  return theRow(
    await db.query<StoredWrite>(
      `SELECT forge_writes.id, handle AS agent, agent_id AS "agentId", topic_id AS "topicId", request, result,
         as_topic_agent AS "asTopicAgent", attempted_at::text AS "attemptedAt",
         forge_writes.created_at AS "createdAt", (extract(epoch FROM now() - attempted_at) * 1000)::float8 AS "sinceAttemptMs"
       FROM forge_writes JOIN accounts ON accounts.id = agent_id WHERE forge_writes.id = $1`,
      [id],
    ),
  );
}

/**
 * Comes before a call, which has `withinMs` to begin. Returns the claim, or nothing if another attempt has had the
 * write since this one read it.
 */
export async function claimAttempt(
  db: Queryable,
  { id, attemptedAt }: StoredWrite,
  withinMs: number,
): Promise<string | undefined> {
  const { rows } = await db.query<{ claim: string }>(
    `UPDATE forge_writes SET attempted_at = clock_timestamp() + $3 * interval '1 ms'
     WHERE id = $1 AND result IS NULL AND attempted_at IS NOT DISTINCT FROM $2 RETURNING attempted_at::text AS claim`,
    [id, attemptedAt, withinMs],
  );
  return rows[0]?.claim;
}

/** Comes after a call that failed, and leaves a later claim alone. With `false`, the provider has said that it took nothing. */
export async function markAttempted(db: Queryable, id: string, claim: string, mayHaveWritten: boolean): Promise<void> {
  await db.query(
    'UPDATE forge_writes SET attempted_at = CASE WHEN $3 THEN now() END WHERE id = $1 AND attempted_at = $2',
    [id, claim, mayHaveWritten],
  );
}

export function recordWritten(db: Database, { id, agentId, request }: StoredWrite, written: Written): Promise<void> {
  return transaction(db, async (tx) => {
    await tx.query('UPDATE forge_writes SET result = $2, counted_at = now() WHERE id = $1', [id, written]);
    if (!('on' in request))
      await claimOwnership(tx, { provider: request.provider, artifactId: written.artifactId }, agentId);
  });
}

export async function findListener(db: Queryable, { agentId, asTopicAgent, topicId }: StoredWrite): Promise<Account> {
  const topic = topicId ? { ...(await getTopic(db, topicId)), writerCanSee: await canSee(db, topicId, agentId) } : null;
  const { id, handle } = await getAgent(db, chooseListener({ writerId: agentId, asTopicAgent, topic }));
  return { id, handle, kind: 'agent' };
}
