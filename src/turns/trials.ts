// A deferral ends with one trial turn, so that an agent which is still out of quota wastes one call and not all.
import { prepared, type Queryable, type Transaction } from '../platform/postgres/database.js';
import { type Statement, write } from '../platform/postgres/statement.js';
import { holdsSql } from '../status/waiting.js';
import type { TurnKey } from './turn.js';
import { endWaits, type StoredWait } from './waits.js';

/** SQL over `waits`: it lets one turn begin. */
export const isTrialFreeSql = '(is_trial_due AND trial_turn_id IS NULL)';

/** A trial that has lasted this long is taken for work, since some agents show nothing until they end. */
const provenAfterMinutes = 10;

/** With no work left to try, as after a stop, the wait simply ends. */
export async function makeTrialDue(tx: Transaction, { id: waitId, agentId, topic }: StoredWait): Promise<void> {
  const { rowCount } = await tx.query(
    `SELECT FROM inbox_items JOIN topics ON topics.id = topic_id
     WHERE agent_id = $1 AND topic_id = coalesce($2, topic_id) AND state IN ('pending', 'leased') AND NOT is_stopped LIMIT 1`,
    [agentId, topic?.id],
  );
  if (rowCount === 0) {
    await endWaits(tx, { id: waitId });
    return;
  }
  await tx.query('UPDATE waits SET is_trial_due = true, next_try_at = NULL WHERE id = $1', [waitId]);
  await tx.query('UPDATE inbox_items SET wait_id = NULL WHERE wait_id = $1', [waitId]);
}

/** False if a wait holds the topic. Otherwise, this turn is the trial of each that is due for one. */
export async function claimTrials(tx: Transaction, agentId: string, { turnId, topicId }: TurnKey): Promise<boolean> {
  const { rows } = await tx.query<{ id: string; isFree: boolean }>(
    prepared(
      `SELECT id, ${isTrialFreeSql} AS "isFree" FROM waits WHERE ${holdsSql('$1', '$2')} ORDER BY id FOR NO KEY UPDATE`,
    ),
    [agentId, topicId],
  );
  if (rows.some(({ isFree }) => !isFree)) return false;
  for (const { id } of rows) await tx.query('UPDATE waits SET trial_turn_id = $2 WHERE id = $1', [id, turnId]);
  return true;
}

/** The trial has succeeded. Returns whether that ended a wait. */
export async function proveTrial(db: Queryable, turnId: string): Promise<boolean> {
  return (await endWaits(db, { trialTurnId: turnId })) > 0;
}

/**
 * The agent has shown that its model answers, which ends a wait of the whole agent. A topic may wait for something
 * else, and its agent may work a little only to find that it must defer again.
 */
export async function proveAgentWorks(db: Queryable, agentId: string, turnId: string): Promise<boolean> {
  return (await endWaits(db, { agentId, topicId: null, trialTurnId: turnId })) > 0;
}

/** A trial also succeeds by running for long enough. Returns its topic if that ended a wait. */
export async function proveLongTrial(db: Queryable, turnId: string): Promise<string | undefined> {
  const { rows } = await db.query<{ topicId: string }>(
    prepared(`SELECT turns.topic_id AS "topicId" FROM waits JOIN turns ON turns.id = trial_turn_id
     WHERE trial_turn_id = $1 AND started_at < now() - make_interval(mins => $2)`),
    [turnId, provenAfterMinutes],
  );
  return rows[0] && (await proveTrial(db, turnId)) ? rows[0].topicId : undefined;
}

/** A trial that failed or was cancelled proved nothing, so another may begin. */
export function releaseTrial(turnId: string): Statement<void> {
  return write('UPDATE waits SET trial_turn_id = NULL WHERE trial_turn_id = $1', [turnId]);
}
