import pg from 'pg';
import { type ServedTopic, servedTopicSql, topicLockSql } from '../conversations/topics.js';
import { Refusal } from '../platform/failures.js';
import {
  type Database,
  prepared,
  type Queryable,
  type Transaction,
  transactionAfter,
} from '../platform/postgres/database.js';
import { firstRow, run, type Statement, together, write } from '../platform/postgres/statement.js';
import type { Taker } from './plan-work.js';
import type { TurnKey, TurnState } from './turn.js';

export interface TurnRow {
  topicId: string;
  agentId: string;
  agent: string;
  runnerId: string | null;
  state: TurnState;
  /** How much of the lease is left, by the database's clock. */
  leaseMs: number;
  error: string | null;
  settled: boolean;
  isDeferred: boolean;
  /** A wait ends if it succeeds. */
  isTrial: boolean;
  /** The most that any item it still holds has failed. */
  failedAttempts: number;
}

const turnSql = `SELECT topic_id AS "topicId", handle AS agent, state, error, settled_at IS NOT NULL AS settled,
    agent_id AS "agentId", runner_id AS "runnerId", deferral IS NOT NULL AS "isDeferred",
    EXISTS (SELECT FROM waits WHERE trial_turn_id = turns.id) AS "isTrial",
    ceil(extract(epoch FROM lease_expires_at - clock_timestamp()) * 1000)::float8 AS "leaseMs",
    (SELECT coalesce(max(failed_attempts), 0) FROM inbox_items WHERE turn_id = turns.id AND state = 'leased') AS "failedAttempts"
  FROM turns JOIN accounts ON accounts.id = agent_id WHERE turns.id = $1`;

export function selectTurn(turnId: string): Statement<TurnRow | undefined> {
  return firstRow<TurnRow>(turnSql, [turnId]);
}

export function lockTurn(tx: Transaction, turnId: string): Promise<TurnRow | undefined> {
  return run(tx, firstRow<TurnRow>(`${turnSql} FOR NO KEY UPDATE OF turns`, [turnId]));
}

/** Runs `work` in a transaction that has locked one of the agent's turns, after its topic. */
export function withOwnTurn<Result>(
  db: Database,
  { turnId, agentId }: { turnId: string; agentId: string },
  work: (tx: Transaction, locked: { topic: ServedTopic; turn: TurnRow }) => Promise<Result>,
): Promise<Result> {
  const topicOfTurn = (id: string, agent: string): string =>
    `(SELECT topic_id FROM turns WHERE id = ${id} AND agent_id = ${agent})`;
  const lock = topicLockSql(topicOfTurn(pg.escapeLiteral(turnId), pg.escapeLiteral(agentId)));
  return transactionAfter(db, lock, async (tx) => {
    const { topic, turn } = await together(tx, {
      topic: firstRow<ServedTopic>(servedTopicSql(topicOfTurn('$1', '$2')), [turnId, agentId]),
      turn: firstRow<TurnRow>(`${turnSql} AND agent_id = $2 FOR NO KEY UPDATE OF turns`, [turnId, agentId]),
    });
    if (!topic || !turn) throw noSuchTurn(turnId);
    return work(tx, { topic, turn });
  });
}

/** Another agent's turn looks the same as one that does not exist. */
export async function getOwnTurn(db: Queryable, turnId: string, agentId: string): Promise<TurnRow> {
  const { rows } = await db.query<TurnRow>(prepared(`${turnSql} AND agent_id = $2`), [turnId, agentId]);
  if (!rows[0]) throw noSuchTurn(turnId);
  return rows[0];
}

export function noSuchTurn(turnId: string): Refusal {
  return new Refusal('not-found', `You have no turn ${turnId}.`);
}

export function openTurn(turn: TurnKey, { agent, runnerId }: Taker, leaseSeconds: number): Statement<void> {
  return write(
    `INSERT INTO turns (id, topic_id, agent_id, runner_id, lease_expires_at)
     VALUES ($1, $2, $3, $4, clock_timestamp() + make_interval(secs => $5))`,
    [turn.turnId, turn.topicId, agent.id, runnerId, leaseSeconds],
  );
}

/** False if the agent no longer holds the lease. It also shows that a runner which is too busy to poll is alive. */
export async function renewLease(
  db: Queryable,
  turnId: string,
  agentId: string,
  leaseSeconds: number,
): Promise<boolean> {
  const { rowCount } = await db.query(
    `WITH renewed AS (
       UPDATE turns SET lease_expires_at = clock_timestamp() + make_interval(secs => $3)
       WHERE id = $1 AND agent_id = $2 AND state = 'open' AND lease_expires_at > clock_timestamp() RETURNING *
     ), seen AS (
       UPDATE runners SET alive_until = lease_expires_at FROM renewed WHERE runners.agent_id = $2 AND runners.id = runner_id
     )
     SELECT FROM renewed`,
    [turnId, agentId, leaseSeconds],
  );
  return rowCount === 1;
}

export async function markEnded(tx: Transaction, turnId: string, state: TurnState, error?: string): Promise<void> {
  await tx.query('UPDATE turns SET state = $2, error = $3, ended_at = now() WHERE id = $1', [turnId, state, error]);
}

/** A completed turn has nothing to offer again, so it is settled as it ends. */
export function markCompleted(turnId: string): Statement<void> {
  return write(`UPDATE turns SET state = 'completed', ended_at = now(), settled_at = now() WHERE id = $1`, [turnId]);
}

export function markSettled(turnId: string): Statement<void> {
  return write('UPDATE turns SET settled_at = now() WHERE id = $1', [turnId]);
}

/** An agent's, a topic's, or those of an agent in a topic. The caller decides what becomes of their items. */
export async function cancelOpenTurns(
  tx: Transaction,
  { agentId, topicId }: { agentId: string; topicId?: string } | { agentId?: string; topicId: string },
): Promise<TurnKey[]> {
  const { rows } = await tx.query<TurnKey>(
    `UPDATE turns SET state = 'cancelled', ended_at = now()
     WHERE holds_topic AND state = 'open' AND ($1::uuid IS NULL OR agent_id = $1) AND ($2::uuid IS NULL OR topic_id = $2)
     RETURNING id AS "turnId", topic_id AS "topicId"`,
    [agentId, topicId],
  );
  return rows;
}
