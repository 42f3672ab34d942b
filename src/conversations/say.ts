import type { Account } from '../accounts/account.js';
import { namedAgent } from '../accounts/agents.js';
import { addMember } from '../accounts/channels.js';
import { Refusal } from '../platform/failures.js';
import { type Database, transaction, type Transaction } from '../platform/postgres/database.js';
import { abandonAsks } from './asks.js';
import { postOwnMessage } from './messages.js';
import { chooseWork } from './topic-work.js';
import { getOrCreateTopic, lockOwnTopic, type ServedTopic } from './topics.js';

/** A topic by its ID, or by its name in an agent's home channel, where it is made if need be. */
export type Where =
  { topicId: string } | { agent: string; name: string; mustBeNew?: boolean; repos?: string[]; profile?: string };

/** A user's or agent's own message. Whoever may see a topic joins its channel by writing there. */
export function say(
  db: Database,
  author: Account,
  where: Where,
  { text, requestId }: { text: string; requestId: string },
): Promise<{ id: string; topicId: string }> {
  return transaction(db, async (tx) => {
    const topicId =
      'topicId' in where
        ? where.topicId
        : await getOrCreateTopic(tx, (await namedAgent(tx, where.agent, 'agent')).homeChannelId, where.name);
    const topic = await lockOwnTopic(tx, topicId, author);
    await addMember(tx, topic.channelId, author.id);
    // The prefix keeps a caller's own IDs apart from those of its replies and answers.
    const { id, outcome } = await postOwnMessage(tx, topic, { author, text, clientRequestId: `said/${requestId}` });
    if (outcome === 'posted' && 'name' in where) {
      if (where.mustBeNew) await refuseUnlessFirst(tx, topic, id);
      await chooseWork(tx, topic, author, where);
    }
    // The agent hears this in place of an answer, and can ask again.
    if (outcome === 'posted' && author.kind === 'user')
      await abandonAsks(tx, { topicId, agentId: topic.agentId, turnId: null });
    return { id, topicId };
  });
}

async function refuseUnlessFirst(tx: Transaction, topic: ServedTopic, messageId: string): Promise<void> {
  const { rowCount } = await tx.query('SELECT FROM messages WHERE topic_id = $1 AND id <> $2 LIMIT 1', [
    topic.id,
    messageId,
  ]);
  if (rowCount === 1) throw new Refusal('conflict', `name: #${topic.channel} already has a topic named ${topic.name}.`);
}
