import { Refusal } from '../domain/failures.js';
import type { RoutingRule } from '../domain/routing.js';
import { namedAgent } from './agents.js';
import { type Database, type Queryable, theRow, transaction } from './database.js';

/** Oldest first. */
export async function listRules(db: Queryable): Promise<RoutingRule[]> {
  const { rows } = await db.query<RoutingRule>(
    `SELECT rule.id, rule.kind, name, linear_ids AS "linearIds", handle AS "to"
     FROM routing_rules rule JOIN accounts ON accounts.id = agent_id ORDER BY rule.created_at`,
  );
  return rows;
}

/** Replaces the rule for the same label, project or team. */
export function setRule(db: Database, rule: Omit<RoutingRule, 'id'>): Promise<RoutingRule> {
  return transaction(db, async (tx) => {
    const agent = await namedAgent(tx, rule.to, 'to');
    if (agent.role !== 'manager') throw new Refusal('invalid', `to: ${rule.to} is a peer, and a rule names a Manager.`);
    // It may have been renamed since its rule was made.
    await tx.query('DELETE FROM routing_rules WHERE kind = $1 AND linear_ids <@ $2 AND lower(name) <> lower($3)', [
      rule.kind,
      rule.linearIds,
      rule.name,
    ]);
    const result = await tx.query<{ id: string }>(
      `INSERT INTO routing_rules (kind, name, linear_ids, agent_id) VALUES ($1, $2, $3, $4)
       ON CONFLICT (kind, lower(name)) DO UPDATE SET linear_ids = $3, agent_id = $4 RETURNING id`,
      [rule.kind, rule.name, rule.linearIds, agent.id],
    );
    return { ...theRow(result), ...rule };
  });
}

export async function removeRule(db: Queryable, id: string): Promise<void> {
  const { rowCount } = await db.query('DELETE FROM routing_rules WHERE id = $1', [id]);
  if (rowCount === 0) throw new Refusal('not-found', `There is no routing rule ${id}.`);
}
