import type { SessionEvent } from '../domain/session-event.js';
import { type Queryable, theRow, type Transaction } from './database.js';
import { lockIssue } from './linear-issues.js';

export async function isKnownSession(db: Queryable, sessionId: string): Promise<boolean> {
  return (await db.query('SELECT FROM linear_agent_sessions WHERE id = $1', [sessionId])).rowCount === 1;
}

/** Records the session and its issue, and locks both. Returns the topic that each has been placed in. */
export async function lockSession(
  tx: Transaction,
  { sessionId, issue, creatorId, prompt }: SessionEvent,
): Promise<{ sessionTopicId: string | null; issueTopicId: string | null }> {
  const issueTopicId = issue && (await lockIssue(tx, issue, prompt.writtenAt));
  const result = await tx.query<{ topicId: string | null }>(
    `INSERT INTO linear_agent_sessions AS known (id, issue_id, creator_id) VALUES ($1, $2, $3)
     ON CONFLICT (id) DO UPDATE SET creator_id = coalesce(known.creator_id, $3)
     RETURNING topic_id AS "topicId"`,
    [sessionId, issue?.id, creatorId],
  );
  return { sessionTopicId: theRow(result).topicId, issueTopicId };
}

export async function setSessionTopic(tx: Transaction, sessionId: string, topicId: string): Promise<void> {
  await tx.query('UPDATE linear_agent_sessions SET topic_id = $2 WHERE id = $1', [sessionId, topicId]);
}

export async function findLatestSessionId(db: Queryable, topicId: string): Promise<string | undefined> {
  const { rows } = await db.query<{ id: string }>(
    'SELECT id FROM linear_agent_sessions WHERE topic_id = $1 ORDER BY created_at DESC LIMIT 1',
    [topicId],
  );
  return rows[0]?.id;
}

interface SessionDescription {
  name: string;
  /** The agent that has its topic now. */
  agent: string | null;
  hasUpdatesDue: boolean;
}

export async function describeSession(db: Queryable, sessionId: string): Promise<SessionDescription> {
  const result = await db.query<SessionDescription>(
    `SELECT coalesce(identifier, session.id) AS name, handle AS agent,
       EXISTS (SELECT FROM linear_session_updates WHERE session_id = $1 AND state = 'due') AS "hasUpdatesDue"
     FROM linear_agent_sessions session
       LEFT JOIN linear_issues ON linear_issues.id = issue_id
       LEFT JOIN topics ON topics.id = session.topic_id
       LEFT JOIN channels ON channels.id = channel_id
       LEFT JOIN accounts ON accounts.id = agent_id
     WHERE session.id = $1`,
    [sessionId],
  );
  return theRow(result);
}
