import type { LinearIssue } from '../domain/session-event.js';
import { type Queryable, theRow, type Transaction } from './database.js';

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

export async function setIssueTopic(tx: Transaction, issueId: string, topicId: string): Promise<void> {
  await tx.query('UPDATE linear_issues SET topic_id = $2 WHERE id = $1', [issueId, topicId]);
}
