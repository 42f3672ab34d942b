import type { Agent } from '../accounts/account.js';
import { getAgent, namedAgent } from '../accounts/agents.js';
import { abandonAsks } from '../conversations/asks.js';
import { postHandOffNote } from '../conversations/notices.js';
import { addGuest, canSee, lockTopic, moveTopic, visibleToAgent } from '../conversations/topics.js';
import { Refusal } from '../platform/failures.js';
import { type Database, rosterTransaction, type Transaction } from '../platform/postgres/database.js';
import { topicsFollowedBy } from '../subscriptions/interests.js';
import { passSubscriptions } from '../subscriptions/pass-subscriptions.js';
import { inheritanceNote } from '../turns/hand-off-note.js';
import { readHistory } from '../turns/history.js';
import { reassignItems } from '../turns/inbox.js';
import type { WorkflowsToWake } from '../turns/turn.js';
import { cancelOpenTurns } from '../turns/turns.js';
import { agentsWithTimers } from '../turns/untold-waits.js';
import { endWaits, passWaits } from '../turns/waits.js';
import { passIdleWork } from './pass-idle-work.js';

/** Its topics, unfinished items, subscriptions, reminders, jobs, issues and children pass to its parent. */
export async function removeAgent(db: Database, handle: string): Promise<WorkflowsToWake> {
  await passIdleWork(db, handle);
  return rosterTransaction(db, async (tx) => {
    const agent = await namedAgent(tx, handle);
    const turns = await cancelOpenTurns(tx, { agentId: agent.id });
    const topicIds = await abandonAsks(tx, { agentId: agent.id });
    if (agent.parentId === null) await refuseIfRelied(tx, agent);
    const leftSubscriptionIds = agent.parentId ? await passWork(tx, agent, await getAgent(tx, agent.parentId)) : [];

    await endWaits(tx, { agentId: agent.id });
    await tx.query('DELETE FROM routing_rules WHERE agent_id = $1 AND repos IS NULL AND profile IS NULL', [agent.id]);
    await tx.query('UPDATE routing_rules SET agent_id = NULL WHERE agent_id = $1', [agent.id]);
    await tx.query('DELETE FROM tokens WHERE account_id = $1', [agent.id]);
    await tx.query('DELETE FROM channel_members WHERE account_id = $1', [agent.id]);
    await tx.query('DELETE FROM topic_guests WHERE agent_id = $1', [agent.id]);
    await tx.query('DELETE FROM agents WHERE id = $1', [agent.id]);
    await tx.query('UPDATE accounts SET removed_at = now() WHERE id = $1', [agent.id]);
    return {
      turns,
      leftSubscriptionIds,
      topicIds,
      agentIds: agent.parentId ? await agentsWithTimers(tx, agent.parentId) : [],
    };
  });
}

async function passWork(tx: Transaction, agent: Agent, parent: Agent): Promise<string[]> {
  const unfamiliar = await topicsWithWorkUnknownTo(tx, agent, parent);
  const topics = await tx.query<{ id: string; name: string }>('SELECT id, name FROM topics WHERE channel_id = $1', [
    agent.homeChannelId,
  ]);
  for (const topic of topics.rows) await moveTopic(tx, topic, parent.homeChannelId);
  for (const topicId of await topicsFollowedBy(tx, agent.id))
    if (!(await canSee(tx, topicId, parent.id))) await addGuest(tx, topicId, parent.id);
  await passWaits(tx, { from: agent.id, to: parent.id });
  await tx.query('UPDATE jobs SET agent_id = $2 WHERE agent_id = $1', [agent.id, parent.id]);
  const leftSubscriptionIds = await passSubscriptions(tx, { from: agent.id, to: parent.id });
  await reassignItems(tx, { from: agent.id, to: parent.id });
  for (const topicId of unfamiliar) await introduce(tx, topicId, agent, parent);
  await tx.query('UPDATE forge_authored_artifacts SET agent_id = $2 WHERE agent_id = $1', [agent.id, parent.id]);
  await tx.query('UPDATE routing_rules SET agent_id = $2 WHERE agent_id = $1', [agent.id, parent.id]);
  await tx.query('UPDATE agents SET parent_id = $2 WHERE parent_id = $1', [agent.id, parent.id]);
  return leftSubscriptionIds;
}

/** An idle topic is left out: a note there would cost the parent a turn with nothing to do. */
async function topicsWithWorkUnknownTo(tx: Transaction, agent: Agent, parent: Agent): Promise<string[]> {
  const { rows } = await tx.query<{ id: string }>(
    `SELECT id FROM topics WHERE NOT ${visibleToAgent('$2')}
       AND id IN (SELECT topic_id FROM inbox_items WHERE agent_id = $1 AND state IN ('pending', 'leased', 'parked'))`,
    [agent.id, parent.id],
  );
  return rows.map(({ id }) => id);
}

/** In another agent's channel, the note also makes the parent a guest. A later hand-off's note replaces it. */
async function introduce(tx: Transaction, topicId: string, removed: Agent, parent: Agent): Promise<void> {
  const topic = await lockTopic(tx, topicId);
  await postHandOffNote(tx, topic, {
    text: inheritanceNote(removed.handle, await readHistory(tx, topicId, parent.id)),
    onlyTo: [parent.id],
  });
}

async function refuseIfRelied(tx: Transaction, supervisor: Agent): Promise<void> {
  const { rowCount } = await tx.query(
    `SELECT FROM agents WHERE parent_id = $1 UNION ALL SELECT FROM jobs WHERE agent_id = $1
     UNION ALL SELECT FROM topics JOIN channels ON channels.id = channel_id WHERE agent_id = $1 LIMIT 1`,
    [supervisor.id],
  );
  if (rowCount === 0) return;
  throw new Refusal(
    'conflict',
    `${supervisor.handle} is the supervisor, so it has no parent to take its topics, jobs and agents. ` +
      'To replace the program behind it, rotate its token.',
  );
}
