import type { Agent } from '../domain/accounts.js';
import { Refusal } from '../domain/failures.js';
import type { Disturbed } from '../domain/turns.js';
import { getAgent, namedAgent } from './agents.js';
import { abandonAsks } from './asks.js';
import { type Database, rosterTransaction, type Transaction } from './database.js';
import { passSubscriptions } from './forge/pass-subscriptions.js';
import { reassignItems } from './inbox.js';
import { moveTopic } from './topics.js';
import { cancelOpenTurns } from './turns.js';

/** Its topics, unfinished items, subscriptions, issues and children pass to its parent. */
export function removeAgent(db: Database, handle: string): Promise<Disturbed> {
  return rosterTransaction(db, async (tx) => {
    const agent = await namedAgent(tx, handle);
    const turns = await cancelOpenTurns(tx, agent.id);
    const topicIds = await abandonAsks(tx, { agentId: agent.id });
    if (agent.parentId === null) await refuseIfRelied(tx, agent);
    const leftSubscriptionIds = agent.parentId ? await passWork(tx, agent, await getAgent(tx, agent.parentId)) : [];

    await tx.query('DELETE FROM routing_rules WHERE agent_id = $1', [agent.id]);
    await tx.query('DELETE FROM tokens WHERE account_id = $1', [agent.id]);
    await tx.query('DELETE FROM channel_members WHERE account_id = $1', [agent.id]);
    await tx.query('DELETE FROM agents WHERE id = $1', [agent.id]);
    await tx.query('UPDATE accounts SET removed_at = now() WHERE id = $1', [agent.id]);
    return { turns, leftSubscriptionIds, topicIds };
  });
}

async function passWork(tx: Transaction, agent: Agent, parent: Agent): Promise<string[]> {
  const topics = await tx.query<{ id: string; name: string }>('SELECT id, name FROM topics WHERE channel_id = $1', [
    agent.homeChannelId,
  ]);
  for (const topic of topics.rows) await moveTopic(tx, topic, parent.homeChannelId);
  const leftSubscriptionIds = await passSubscriptions(tx, { from: agent.id, to: parent.id });
  await reassignItems(tx, { from: agent.id, to: parent.id });
  await tx.query('UPDATE forge_authored_artifacts SET agent_id = $2 WHERE agent_id = $1', [agent.id, parent.id]);
  await tx.query('UPDATE routing_rules SET agent_id = $2 WHERE agent_id = $1', [agent.id, parent.id]);
  await tx.query('UPDATE agents SET parent_id = $2 WHERE parent_id = $1', [agent.id, parent.id]);
  return leftSubscriptionIds;
}

async function refuseIfRelied(tx: Transaction, supervisor: Agent): Promise<void> {
  const { rowCount } = await tx.query(
    `SELECT FROM agents WHERE parent_id = $1
     UNION ALL SELECT FROM topics JOIN channels ON channels.id = channel_id WHERE agent_id = $1 LIMIT 1`,
    [supervisor.id],
  );
  if (rowCount === 0) return;
  throw new Refusal(
    'conflict',
    `${supervisor.handle} is the supervisor, so it has no parent to take its topics and agents. ` +
      'To replace the program behind it, rotate its token.',
  );
}
