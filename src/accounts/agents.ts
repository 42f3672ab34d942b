import { Refusal } from '../platform/failures.js';
import type { Queryable } from '../platform/postgres/database.js';
import { allRows, firstRow, mapResult, run, type Statement } from '../platform/postgres/statement.js';
import type { Agent, RosterEntry } from './account.js';
import type { Limits } from './limits.js';

const agentsWithHomes = `agents JOIN accounts USING (id)
  JOIN channels home ON home.agent_id = agents.id AND home.kind = 'home'`;
const selectAgents = `SELECT agents.id, handle, role, parent_id AS "parentId", home.id AS "homeChannelId"
  FROM ${agentsWithHomes}`;

/** The agent that a request names in `field`. */
export async function namedAgent(db: Queryable, handle: string, field?: string): Promise<Agent> {
  const { rows } = await db.query<Agent>(`${selectAgents} WHERE handle = $1`, [handle]);
  if (rows[0]) return rows[0];
  const message = `There is no agent named ${handle}.`;
  throw field ? new Refusal('invalid', `${field}: ${message}`) : new Refusal('not-found', message);
}

/** Refuses an agent that has been removed. Inside a transaction, one that it returns stays until the end. */
export async function getAgent(db: Queryable, id: string): Promise<Agent> {
  const { rows } = await db.query<Agent>(`${selectAgents} WHERE agents.id = $1`, [id]);
  if (!rows[0]) throw agentRemoved();
  return rows[0];
}

export const selectSupervisor: Statement<Agent | undefined> = firstRow(`${selectAgents} WHERE parent_id IS NULL`);

export function findSupervisor(db: Queryable): Promise<Agent | undefined> {
  return run(db, selectSupervisor);
}

/** The agent itself if it is a Manager, else the nearest one above it. */
export async function managerOf(db: Queryable, agent: Agent): Promise<Agent> {
  if (agent.role === 'manager' || agent.parentId === null) return agent;
  return managerOf(db, await getAgent(db, agent.parentId));
}

export const selectManagersBelowSupervisor: Statement<string[]> = mapResult(
  allRows<{ handle: string }>(
    `SELECT handle FROM agents JOIN accounts USING (id) WHERE role = 'manager' AND parent_id IS NOT NULL ORDER BY handle`,
  ),
  (rows) => rows.map(({ handle }) => handle),
);

export async function listRoster(db: Queryable): Promise<RosterEntry[]> {
  const { rows } = await db.query<RosterEntry>(
    `SELECT agents.id, accounts.handle, role, limits, parent.handle AS parent, home.id AS "homeChannelId",
       (SELECT json_build_object(
           'pending', count(*) FILTER (WHERE state = 'pending'),
           'leased', count(*) FILTER (WHERE state = 'leased'),
           'parked', count(*) FILTER (WHERE state = 'parked'))
         FROM inbox_items WHERE agent_id = agents.id AND state IN ('pending', 'leased', 'parked')) AS inbox
     FROM ${agentsWithHomes} LEFT JOIN accounts parent ON parent.id = agents.parent_id
     ORDER BY accounts.created_at`,
  );
  return rows;
}

export async function findLimits(db: Queryable, agentId: string): Promise<Limits> {
  const { rows } = await db.query<{ limits: Limits }>('SELECT limits FROM agents WHERE id = $1', [agentId]);
  if (!rows[0]) throw agentRemoved();
  return rows[0].limits;
}

export async function setLimits(db: Queryable, agentId: string, limits: Limits): Promise<void> {
  await db.query('UPDATE agents SET limits = $2 WHERE id = $1', [agentId, limits]);
}

/** The IDs of those that exist. */
export async function findAgentIds(db: Queryable, handles: string[]): Promise<string[]> {
  if (handles.length === 0) return [];
  const query = 'SELECT id FROM agents JOIN accounts USING (id) WHERE handle = ANY ($1)';
  return (await db.query<{ id: string }>(query, [handles])).rows.map(({ id }) => id);
}

function agentRemoved(): Refusal {
  return new Refusal('forbidden', 'This agent has been removed.');
}
