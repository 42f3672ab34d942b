import type { Account } from '../accounts/account.js';
import { namedAgent } from '../accounts/agents.js';
import { Refusal } from '../platform/failures.js';
import { type Database, type Queryable, transaction, type Transaction } from '../platform/postgres/database.js';
import { abandonAsks } from './asks.js';
import { postOwnMessage } from './messages.js';
import { chooseWork } from './topic-work.js';
import type { Said } from './topic.js';
import { getOrCreateTopic, lockOwnTopic, type ServedTopic } from './topics.js';

/** A topic by its ID, or by its name in an agent's home channel, where it is made if need be. */
export type Where =
  { topicId: string } | { agent: string; name: string; mustBeNew?: boolean; repos?: string[]; profile?: string };

export interface Saying {
  text: string;
  requestId: string;
  /** Leaves the agent's question open, which a person's message otherwise closes. */
  keepAsk?: boolean;
}

/** The prefix keeps a caller's own IDs apart from those of its replies and answers. */
const storedId = (requestId: string): string => `said/${requestId}`;

/** A user's or agent's own message. Whoever may see a topic joins its channel by writing there. */
export function say(
  db: Database,
  author: Account,
  where: Where,
  { text, requestId, keepAsk }: Saying,
): Promise<{ id: string; topicId: string }> {
  return transaction(db, async (tx) => {
    const topicId =
      'topicId' in where
        ? where.topicId
        : await getOrCreateTopic(tx, (await namedAgent(tx, where.agent, 'agent')).homeChannelId, where.name);
    const topic = await lockOwnTopic(tx, topicId, author);
    const { id, outcome } = await postOwnMessage(tx, topic, { author, text, clientRequestId: storedId(requestId) });
    if (outcome === 'posted' && 'name' in where) {
      if (where.mustBeNew) await refuseUnlessFirst(tx, topic, id);
      await chooseWork(tx, topic, author, where);
    }
    // The agent hears this in place of an answer, and can ask again.
    if (outcome === 'posted' && author.kind === 'user' && !keepAsk)
      await abandonAsks(tx, { topicId, agentId: topic.agentId, turnId: null });
    return { id, topicId };
  });
}

/** What came of a request whose answer the caller never got. */
export async function findSaid(db: Queryable, author: Account, requestId: string): Promise<Said | undefined> {
  const { rows } = await db.query<Said>(
    'SELECT id, topic_id AS "topicId", text FROM messages WHERE author_id = $1 AND client_request_id = $2',
    [author.id, storedId(requestId)],
  );
  return rows[0];
}

/** An old topic may hold only notifications, and one that was made since this transaction began has a message. */
async function refuseUnlessFirst(tx: Transaction, topic: ServedTopic, messageId: string): Promise<void> {
  const { rowCount } = await tx.query(
    `SELECT FROM topics WHERE id = $1
       AND (created_at < now() OR EXISTS (SELECT FROM messages WHERE topic_id = $1 AND id <> $2))`,
    [topic.id, messageId],
  );
  if (rowCount === 1) throw new Refusal('conflict', `name: #${topic.channel} already has a topic named ${topic.name}.`);
}
