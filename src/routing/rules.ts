import { Refusal } from '../platform/failures.js';
import type { RoutingRule } from '../domain/routing.js';
import { namedAgent } from '../accounts/agents.js';
import { type Database, type Queryable, theRow, transaction } from '../platform/postgres/database.js';

/** Oldest first. */
export async function listRules(db: Queryable): Promise<RoutingRule[]> {
  const { rows } = await db.query<RoutingRule>(
    `SELECT rule.id, rule.kind, name, linear_ids AS "linearIds", handle AS "to"
     FROM routing_rules rule JOIN accounts ON accounts.id = agent_id ORDER BY rule.created_at`,
  );
  return rows;
}

/** Replaces the rule for the same label, project or team, in its place. IDs say which that is: names are not unique. */
export function setRule(db: Database, rule: Omit<RoutingRule, 'id'>): Promise<RoutingRule> {
  return transaction(db, async (tx) => {
    const agent = await namedAgent(tx, rule.to, 'to');
    if (agent.role !== 'manager') throw new Refusal('invalid', `to: ${rule.to} is a peer, and a rule names a Manager.`);
    await tx.query('LOCK routing_rules IN SHARE ROW EXCLUSIVE MODE');
    const result = await tx.query<{ id: string }>(
      `WITH replaced AS (DELETE FROM routing_rules WHERE kind = $1 AND linear_ids <@ $3 RETURNING created_at),
         narrowed AS (
           UPDATE routing_rules SET linear_ids = ARRAY(SELECT unnest(linear_ids) EXCEPT SELECT unnest($3))
           WHERE kind = $1 AND linear_ids && $3 AND NOT linear_ids <@ $3)
       INSERT INTO routing_rules (kind, name, linear_ids, agent_id, created_at)
       SELECT $1, $2, $3, $4, coalesce(min(created_at), clock_timestamp()) FROM replaced RETURNING id`,
      [rule.kind, rule.name, rule.linearIds, agent.id],
    );
    return { ...theRow(result), ...rule };
  });
}

export async function removeRule(db: Queryable, id: string): Promise<void> {
  const { rowCount } = await db.query('DELETE FROM routing_rules WHERE id = $1', [id]);
  if (rowCount === 0) throw new Refusal('not-found', `There is no routing rule ${id}.`);
}
