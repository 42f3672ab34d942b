import type { Account } from '../accounts/account.js';
import { namedAgent } from '../accounts/agents.js';
import { postNotice } from '../conversations/notices.js';
import { getTopic, type ServedTopic } from '../conversations/topics.js';
import {
  type Database,
  type Queryable,
  rosterTransaction,
  theRow,
  type Transaction,
} from '../platform/postgres/database.js';
import { dismissAlert, raiseAlert } from '../platform/raise-alert.js';
import { dollars } from '../platform/text.js';
import { type Budget, budgetLevel, monthOf } from './budget.js';
import type { WorkflowsToWake } from './turn.js';
import { endWaits, putWait, until } from './waits.js';

type Spender = Pick<Account, 'id' | 'handle'>;
type Spending = { spent: number | null; limit: number | null };

const topicAlertId = (topicId: string): string => `budget-topic-${topicId.slice(0, 8)}`;
export const monthAlertId = (agent: string): string => `budget-month-${agent}`;

/** SQL: a topic's own budget, or else the lower of its agent's and of the one that works there, who may be a guest. */
export const topicLimitSql = (topicId: string, agentId: string): string =>
  `(SELECT coalesce(budget_usd, (SELECT min(per_topic_usd) FROM agents WHERE id IN (channels.agent_id, ${agentId})))
    FROM topics limited JOIN channels ON channels.id = channel_id WHERE limited.id = ${topicId})`;

/** SQL: what the topic's turns have cost, with those of its children while it runs as an epic. */
export const topicCostSql = (topicId: string): string =>
  `(SELECT sum(cost_usd) FROM turn_usage WHERE turn_usage.topic_id = ANY (
    ARRAY(SELECT child.id FROM topics child WHERE child.epic_topic_id = ${topicId}) || ${topicId}::uuid))`;

const spendingSql = (topicId: string, agentId: string): string =>
  `SELECT ${topicCostSql(topicId)}::float8 AS spent, ${topicLimitSql(topicId, agentId)}::float8 AS limit`;

export async function readTopicSpending(db: Queryable, topicId: string, agentId?: string): Promise<Spending> {
  return theRow(await db.query<Spending>(spendingSql('$1', '$2'), [topicId, agentId]));
}

/**
 * Holds the agent's work in a locked topic if its budget or its epic's is spent, and returns whether one is. All
 * agents' turns count. People are warned if the latest `addedUsd` has brought a budget to a new level.
 */
export async function applyTopicBudget(
  tx: Transaction,
  topic: ServedTopic,
  agent: Spender,
  addedUsd: number,
): Promise<boolean> {
  const holders = topic.epicTopicId ? [await getTopic(tx, topic.epicTopicId), topic] : [topic];
  for (const holder of holders) {
    const { spent, limit } = await readTopicSpending(tx, holder.id, holder === topic ? agent.id : undefined);
    const level = budgetLevel(spent, limit);
    if (level === 'under' || spent === null || limit === null) continue;

    const used = `has used ${dollars(spent)} of its budget of ${dollars(limit)}.`;
    const reason = `${holder === topic ? 'This topic' : `Its epic, ${holder.name},`} ${used}`;
    // With nothing added, a turn is about to begin under a limit that is new to this topic.
    const isNews = addedUsd === 0 ? level === 'spent' : level !== budgetLevel(spent - addedUsd, limit);
    if (isNews) {
      await postNotice(tx, topic, `budget/${topic.id}/${limit}/${level}${holder === topic ? '' : '/epic'}`, reason);
      await raiseAlert(tx, {
        id: topicAlertId(holder.id),
        message: `${holder.name} in #${holder.channel} ${used}${level === 'spent' ? ' Its work waits.' : ''}`,
        remedy: "Raise it in the topic's side panel or with `doorsill topic budget TOPIC AMOUNT`, or stop the topic.",
      });
    }
    if (level !== 'spent') continue;
    await putWait(tx, { kind: 'budget', reason, agentId: agent.id, topicId: topic.id });
    return true;
  }
  return false;
}

/** The same for the agent's month. The row is locked first, so that two reports cannot each miss the other. */
export async function applyMonthBudget(tx: Transaction, agent: Spender, addedUsd: number): Promise<boolean> {
  const { rows } = await tx.query<{ limit: number }>(
    'SELECT per_month_usd::float8 AS limit FROM agents WHERE id = $1 AND per_month_usd IS NOT NULL FOR NO KEY UPDATE',
    [agent.id],
  );
  if (!rows[0]) return false;
  const [{ limit }, month] = [rows[0], monthOf(new Date())];
  const { spent } = theRow(
    await tx.query<Pick<Spending, 'spent'>>(
      'SELECT sum(cost_usd)::float8 AS spent FROM turn_usage WHERE agent_id = $1 AND started_at >= $2',
      [agent.id, month.start],
    ),
  );
  const level = budgetLevel(spent, limit);
  if (level === 'under' || spent === null) return false;
  const used = `has used ${dollars(spent)} of its budget of ${dollars(limit)} for this month.`;
  if (level !== budgetLevel(spent - addedUsd, limit)) {
    await raiseAlert(tx, {
      id: monthAlertId(agent.handle),
      message: `@${agent.handle} ${used}${level === 'spent' ? ' All its work waits.' : ''}`,
      remedy: `Raise it with \`doorsill agent budget ${agent.handle} --per-month AMOUNT\`, or let the month end.`,
    });
  }
  if (level !== 'spent') return false;
  const reason = `The agent ${agent.handle} ${used}`;
  await putWait(tx, { kind: 'budget', reason, agentId: agent.id, topicId: null, timing: until(month.end.getTime()) });
  return true;
}

/** Changes the limits that are given. It runs alone, so that no turn begins, or begins to wait, under the old ones. */
export function setAgentBudget(db: Database, handle: string, change: Partial<Budget>): Promise<WorkflowsToWake> {
  return rosterTransaction(db, async (tx) => {
    const agent = await namedAgent(tx, handle);
    if (change.perTopicUsd !== undefined) {
      await tx.query('UPDATE agents SET per_topic_usd = $2 WHERE id = $1', [agent.id, change.perTopicUsd]);
      await endCoveredTopicWaits(tx);
    }
    if (change.perMonthUsd !== undefined) {
      await tx.query('UPDATE agents SET per_month_usd = $2 WHERE id = $1', [agent.id, change.perMonthUsd]);
      await dismissAlert(tx, monthAlertId(agent.handle));
      if (!(await applyMonthBudget(tx, agent, Infinity)))
        await endWaits(tx, { agentId: agent.id, topicId: null, kind: 'budget' });
    }
    const held = await tx.query<{ id: string }>('SELECT topic_id AS id FROM issue_graphs WHERE hold IS NOT NULL');
    return { agentIds: [agent.id], topicIds: held.rows.map(({ id }) => id) };
  });
}

/** With null, the topic has its agent's budget again. */
export function setTopicBudget(db: Database, topicId: string, usd: number | null): Promise<void> {
  return rosterTransaction(db, async (tx) => {
    await tx.query('UPDATE topics SET budget_usd = $2 WHERE id = $1', [(await getTopic(tx, topicId)).id, usd]);
    await endCoveredTopicWaits(tx);
    const { spent, limit } = await readTopicSpending(tx, topicId);
    if (budgetLevel(spent, limit) === 'under') await dismissAlert(tx, topicAlertId(topicId));
  });
}

/** A limit that was lowered needs nothing here: it is met when the topic's next turn would begin. */
export async function endCoveredTopicWaits(tx: Transaction): Promise<void> {
  const { rows } = await tx.query<{ id: string; topicId: string; own: Spending; epic: Spending }>(
    `SELECT waits.id, topic_id AS "topicId", to_json(own) AS own, to_json(epic) AS epic
     FROM waits JOIN topics held ON held.id = topic_id,
       LATERAL (${spendingSql('held.id', 'waits.agent_id')}) own, LATERAL (${spendingSql('held.epic_topic_id', 'NULL')}) epic
     WHERE kind = 'budget'`,
  );
  const isSpent = ({ spent, limit }: Spending): boolean => budgetLevel(spent, limit) === 'spent';
  for (const { id, topicId } of rows.filter(({ own, epic }) => !isSpent(own) && !isSpent(epic))) {
    await endWaits(tx, { id });
    await dismissAlert(tx, topicAlertId(topicId));
  }
}
