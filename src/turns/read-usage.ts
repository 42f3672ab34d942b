import type { RosterEntry } from '../accounts/account.js';
import { listRoster } from '../accounts/agents.js';
import type { Usage } from '../conversations/topic.js';
import { usageJson } from '../conversations/usage-totals.js';
import type { Queryable } from '../platform/postgres/database.js';
import { latestOfSql } from '../platform/postgres/pages.js';
import { holdsSql, waitingJson, waitRankSql } from '../status/waiting.js';
import { type AgentState, monthOf } from './budget.js';
import type { UsageGroup, UsageQuery, UsageRow } from './usage.js';

const groupings: Record<UsageGroup, { key: string; more: string }> = {
  agent: { key: 'handle', more: '' },
  topic: { key: 'topics.name', more: ', topics.id' },
  model: { key: 'model', more: '' },
  day: { key: `to_char(started_at AT TIME ZONE 'UTC', 'YYYY-MM-DD')`, more: '' },
};

/** The costliest first, or days in order. A turn counts from when it began. */
export async function readUsage(db: Queryable, { by = 'agent', since, until, agent }: UsageQuery): Promise<UsageRow[]> {
  const { key, more } = groupings[by];
  const { rows } = await db.query<Omit<UsageRow, keyof Usage> & { usage: Usage }>(
    `SELECT ${key} AS name${more && `${more} AS "topicId"`}, count(*)::int AS turns,
       count(*) FILTER (WHERE cost_usd IS NULL)::int AS "turnsWithoutCost", ${usageJson} AS usage
     FROM turn_usage JOIN accounts ON accounts.id = agent_id LEFT JOIN topics ON topics.id = topic_id
     WHERE started_at >= $1 AND started_at < coalesce($2::timestamptz, 'infinity') AND handle = coalesce($3, handle)
     GROUP BY 1${more} ORDER BY ${by === 'day' ? '' : 'sum(cost_usd) DESC NULLS LAST, '}1`,
    [since ?? monthOf(new Date()).start, until, agent],
  );
  return rows.map(({ usage, ...row }) => ({ ...row, ...usage }));
}

/** What the roster adds to each agent, by its ID. */
async function readAgentStates(db: Queryable): Promise<Map<string, AgentState>> {
  const { rows } = await db.query<AgentState & { id: string }>(
    `SELECT id, json_build_object('perTopicUsd', per_topic_usd, 'perMonthUsd', per_month_usd) AS budget,
       (SELECT ${usageJson} FROM turn_usage WHERE agent_id = agents.id AND started_at >= $1) AS usage,
       (SELECT bool_or(cost_usd IS NOT NULL) FROM (
         SELECT cost_usd FROM turn_usage WHERE ${latestOfSql('agent_id', 'agents.id', 'started_at')} LIMIT 10) latest) AS "reportsCost",
       (SELECT ${waitingJson} FROM waits WHERE ${holdsSql('agents.id', 'agents.id')} ORDER BY ${waitRankSql} LIMIT 1) AS waiting,
       (SELECT count(*)::int FROM turns WHERE agent_id = agents.id AND holds_topic AND state = 'open') AS "openTurns"
     FROM agents`,
    [monthOf(new Date()).start],
  );
  return new Map(rows.map(({ id, ...state }) => [id, state]));
}

/** The roster, with each agent's spending and what holds it. */
export async function listAgentsInFull(db: Queryable): Promise<(RosterEntry & AgentState)[]> {
  const [roster, states] = [await listRoster(db), await readAgentStates(db)];
  return roster.flatMap((entry) => {
    const state = states.get(entry.id);
    return state ? { ...entry, ...state } : [];
  });
}
