import type { LinearIssue } from '../domain/session/event.js';
import { type Queryable, theRow, type Transaction } from '../platform/postgres/database.js';

/** Records what the issue is now called, and locks its row. Returns its topic, if it has been placed. */
export async function lockIssue(tx: Transaction, issue: LinearIssue, asOf: string): Promise<string | null> {
  const result = await tx.query<{ topicId: string | null }>(
    `INSERT INTO linear_issues AS known (id, identifier, title, url, described_at) VALUES ($1, $2, $3, $4, $5)
     ON CONFLICT (id) DO UPDATE SET described_at = greatest($5, known.described_at),
       identifier = coalesce(CASE WHEN $5 >= known.described_at THEN $2 END, known.identifier, $2),
       title = coalesce(CASE WHEN $5 >= known.described_at THEN $3 END, known.title, $3),
       url = coalesce(CASE WHEN $5 >= known.described_at THEN $4 END, known.url, $4)
     RETURNING topic_id AS "topicId"`,
    [issue.id, issue.identifier, issue.title, issue.url, asOf],
  );
  return theRow(result).topicId;
}

export async function lockIssueOfTopic(tx: Transaction, topicId: string): Promise<string | undefined> {
  const { rows } = await tx.query<{ id: string }>(
    'SELECT id FROM linear_issues WHERE topic_id = $1 FOR NO KEY UPDATE',
    [topicId],
  );
  return rows[0]?.id;
}

export async function findIssueOfTopic(db: Queryable, topicId: string): Promise<LinearIssue | undefined> {
  const { rows } = await db.query<LinearIssue>(
    'SELECT id, identifier, title, url FROM linear_issues WHERE topic_id = $1',
    [topicId],
  );
  return rows[0];
}

/** The topic of an issue that was un-delegated begins stopped. A prompt written since then lifts that. */
export async function setIssueTopic(tx: Transaction, issueId: string, topicId: string): Promise<void> {
  await tx.query(
    `WITH placed AS (UPDATE linear_issues SET topic_id = $2 WHERE id = $1 RETURNING undelegated_at)
     UPDATE topics SET stopped_at = greatest(stopped_at, undelegated_at), is_stopped = true
     FROM placed WHERE id = $2 AND undelegated_at IS NOT NULL`,
    [issueId, topicId],
  );
}

export async function recordUndelegation(tx: Transaction, issueId: string, at: string): Promise<void> {
  await tx.query('UPDATE linear_issues SET undelegated_at = greatest(undelegated_at, $2) WHERE id = $1', [issueId, at]);
}

export interface PlacedIssue {
  topicId: string;
  agent: string;
  reason: string;
}

/** By its UUID, or by the identifier that it last had. */
export async function findPlacedIssue(db: Queryable, name: string): Promise<PlacedIssue | undefined> {
  const { rows } = await db.query<PlacedIssue>(
    `SELECT topic_id AS "topicId", handle AS agent, coalesce(routing_reason, '') AS reason
     FROM linear_issues JOIN topics ON topics.id = topic_id JOIN channels ON channels.id = channel_id
       JOIN accounts ON accounts.id = agent_id
     WHERE linear_issues.id = $1 OR lower(identifier) = lower($1) ORDER BY described_at DESC LIMIT 1`,
    [name],
  );
  return rows[0];
}

export async function addRoutingReason(tx: Transaction, issueId: string, sentence: string): Promise<void> {
  await tx.query(`UPDATE linear_issues SET routing_reason = concat_ws(' ', routing_reason, $2::text) WHERE id = $1`, [
    issueId,
    sentence,
  ]);
}
