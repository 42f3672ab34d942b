import { createHmac, randomUUID } from 'node:crypto';
import type { Account } from '../accounts/account.js';
import { getAgent } from '../accounts/agents.js';
import {
  type Database,
  prepared,
  type Queryable,
  type Transaction,
  transaction,
} from '../platform/postgres/database.js';
import { topicTokenPrefix } from '../platform/shared/topic-token.js';
import { hashToken } from '../platform/token.js';
import { lockOwnTopic } from './topics.js';

const tokenFrom = (agentToken: string, salt: string): string =>
  topicTokenPrefix + createHmac('sha256', agentToken).update(salt).digest('base64url');

/** The agent's token for one of its topics. It stays the same until it has ended, so any runner may ask for it. */
export async function issueTopicToken(
  db: Database,
  agent: Account,
  agentToken: string,
  topicId: string,
): Promise<string> {
  const key = [topicId, agent.id, hashToken(agentToken)];
  async function findIssued(queryable: Queryable): Promise<string | undefined> {
    const { rows } = await queryable.query<{ salt: string }>(
      prepared('SELECT salt FROM topic_tokens WHERE topic_id = $1 AND agent_id = $2 AND parent_sha256 = $3'),
      key,
    );
    return rows[0] && tokenFrom(agentToken, rows[0].salt);
  }
  async function issue(tx: Transaction): Promise<string> {
    const salt = randomUUID();
    const token = tokenFrom(agentToken, salt);
    await tx.query(
      `INSERT INTO topic_tokens (topic_id, agent_id, parent_sha256, salt, sha256) VALUES ($1, $2, $3, $4, $5)
       ON CONFLICT (topic_id, agent_id) DO UPDATE SET parent_sha256 = $3, salt = $4, sha256 = $5`,
      [...key, salt, hashToken(token)],
    );
    return token;
  }

  return (
    (await findIssued(db)) ??
    transaction(db, async (tx) => {
      await getAgent(tx, agent.id);
      // Under the lock, so that no hand-off falls between the check and the token.
      await lockOwnTopic(tx, topicId, agent);
      return (await findIssued(tx)) ?? issue(tx);
    })
  );
}

export async function findTopicTokenHolder(db: Queryable, token: string): Promise<Account | undefined> {
  const { rows } = await db.query<Account>(
    prepared(`SELECT accounts.id, handle, kind, topic_id AS "onlyTopicId"
     FROM topic_tokens JOIN tokens ON tokens.sha256 = parent_sha256 JOIN accounts ON accounts.id = agent_id
     WHERE topic_tokens.sha256 = $1`),
    [hashToken(token)],
  );
  return rows[0];
}
