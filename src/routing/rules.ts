import { namedAgent } from '../accounts/agents.js';
import { Refusal } from '../platform/failures.js';
import { type Database, type Queryable, theRow, transaction } from '../platform/postgres/database.js';
import { describeRule } from '../platform/shared/rule-words.js';
import type { RoutingRule, SetRule } from './rule.js';

/** Oldest first. */
export async function listRules(db: Queryable): Promise<RoutingRule[]> {
  const { rows } = await db.query<{ rule: RoutingRule }>(
    `SELECT json_strip_nulls(json_build_object('id', rule.id, 'kind', rule.kind, 'name', name, 'linearIds', linear_ids,
       'to', coalesce(handle, ''), 'repos', repos, 'profile', profile)) AS rule
     FROM routing_rules rule LEFT JOIN accounts ON accounts.id = agent_id ORDER BY rule.created_at`,
  );
  return rows.map(({ rule }) => rule);
}

/**
 * Replaces the rule for the same subject, in its place, unless it `mustBeNew`. IDs say which that is: names are not
 * unique.
 */
export function setRule(db: Database, rule: Omit<RoutingRule, 'id'>, mustBeNew = false): Promise<SetRule> {
  return transaction(db, async (tx) => {
    const agent = rule.to === '' ? undefined : await namedAgent(tx, rule.to, 'to');
    if (agent?.role === 'peer') throw new Refusal('invalid', `to: ${rule.to} is a peer, and a rule names a Manager.`);
    await tx.query('LOCK routing_rules IN SHARE ROW EXCLUSIVE MODE');
    const replaced = (await listRules(tx)).filter(
      ({ kind, linearIds }) => kind === rule.kind && linearIds.some((id) => rule.linearIds.includes(id)),
    );
    if (mustBeNew && replaced.length > 0)
      throw new Refusal('conflict', `name: This would replace ${replaced.map(describeRule).join(', and ')}.`);
    const result = await tx.query<{ id: string }>(
      `WITH replaced AS (DELETE FROM routing_rules WHERE kind = $1 AND linear_ids <@ $3 RETURNING created_at),
         narrowed AS (
           UPDATE routing_rules SET linear_ids = ARRAY(SELECT unnest(linear_ids) EXCEPT SELECT unnest($3))
           WHERE kind = $1 AND linear_ids && $3 AND NOT linear_ids <@ $3)
       INSERT INTO routing_rules (kind, name, linear_ids, agent_id, repos, profile, created_at)
       SELECT $1, $2, $3, $4, $5, $6, coalesce(min(created_at), clock_timestamp()) FROM replaced RETURNING id`,
      [rule.kind, rule.name, rule.linearIds, agent?.id, rule.repos, rule.profile],
    );
    return { ...theRow(result), ...rule, ...(replaced.length > 0 && { replaced }) };
  });
}

export async function removeRule(db: Queryable, id: string): Promise<void> {
  const { rowCount } = await db.query('DELETE FROM routing_rules WHERE id = $1', [id]);
  if (rowCount === 0) throw new Refusal('not-found', `There is no routing rule ${id}.`);
}
