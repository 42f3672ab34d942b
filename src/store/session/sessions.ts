import type { SessionEvent } from '../../domain/session/event.js';
import { type Queryable, theRow, type Transaction } from '../../platform/postgres/database.js';
import { lockIssue } from '../../conversations/issues.js';

export async function isKnownSession(db: Queryable, sessionId: string): Promise<boolean> {
  return (await db.query('SELECT FROM linear_agent_sessions WHERE id = $1', [sessionId])).rowCount === 1;
}

/** Records the session and its issue, and locks both. Returns the topic that each has been placed in. */
export async function lockSession(
  tx: Transaction,
  { sessionId, sessionBeganAt, issue, creatorId, thread, prompt }: SessionEvent,
): Promise<{ sessionTopicId: string | null; issueTopicId: string | null }> {
  const issueTopicId = issue && (await lockIssue(tx, issue, prompt.writtenAt));
  const result = await tx.query<{ topicId: string | null }>(
    `INSERT INTO linear_agent_sessions AS known (id, issue_id, creator_id, thread, is_delegation, created_at)
     VALUES ($1, $2, $3, $4, $5, $6)
     ON CONFLICT (id) DO UPDATE SET creator_id = coalesce(known.creator_id, $3), is_delegation = known.is_delegation OR $5
     RETURNING topic_id AS "topicId"`,
    [sessionId, issue?.id, creatorId, thread, prompt.role === 'delegation', sessionBeganAt],
  );
  return { sessionTopicId: theRow(result).topicId, issueTopicId };
}

export async function setSessionTopic(tx: Transaction, sessionId: string, topicId: string): Promise<void> {
  await tx.query('UPDATE linear_agent_sessions SET topic_id = $2 WHERE id = $1', [sessionId, topicId]);
}

/** The one that hears of what no session asked for. None, or one. A stopped topic keeps quiet. */
export async function latestSessionIds(db: Queryable, topicId: string): Promise<string[]> {
  const { rows } = await db.query<{ id: string }>(
    `SELECT session.id FROM linear_agent_sessions session JOIN topics ON topics.id = topic_id
     WHERE topic_id = $1 AND NOT is_stopped ORDER BY session.created_at DESC LIMIT 1`,
    [topicId],
  );
  return rows.map(({ id }) => id);
}

/** Those that wait for the answer to the topic's unfinished items, or only to those of one agent's open turn. */
export async function waitingSessionIds(db: Queryable, topicId: string, leasedBy?: string): Promise<string[]> {
  const { rows } = await db.query<{ id: string }>(
    `SELECT DISTINCT unnest(linear_session_ids) AS id FROM inbox_items
     WHERE topic_id = $1 AND state IN ('pending', 'leased') AND ($2::uuid IS NULL OR (agent_id = $2 AND state = 'leased'))`,
    [topicId, leasedBy],
  );
  return rows.map(({ id }) => id);
}

export interface SessionLabel {
  id: string;
  name: string;
  /** The agent that has its topic now. */
  agent: string | null;
}

/** SQL over `linear_agent_sessions session`: whether its workflow may have something to do. */
export const isUnsettled = `(
  EXISTS (SELECT FROM linear_session_updates WHERE session_id = session.id AND state = 'due')
  OR (SELECT kind NOT IN ('response', 'error') FROM linear_session_updates
    WHERE session_id = session.id AND sent_at IS NOT NULL AND kind NOT IN ('link', 'plan', 'start_issue')
    ORDER BY sent_at DESC LIMIT 1)
  OR EXISTS (SELECT FROM inbox_items
    WHERE topic_id = session.topic_id AND state IN ('pending', 'leased') AND session.id = ANY (linear_session_ids)))`;

/** Of the sessions named, those of the topics named and those of the subscriptions' topics: the ones to wake. */
export async function findUnsettledSessions(
  db: Queryable,
  {
    sessionIds = [],
    topicIds = [],
    subscriptionIds = [],
  }: Partial<Record<'sessionIds' | 'topicIds' | 'subscriptionIds', string[]>>,
): Promise<SessionLabel[]> {
  if (sessionIds.length + topicIds.length + subscriptionIds.length === 0) return [];
  const { rows } = await db.query<SessionLabel>(
    `SELECT session.id, coalesce(identifier, session.id) AS name, handle AS agent
     FROM (
       SELECT * FROM linear_agent_sessions WHERE id = ANY ($1) OR topic_id = ANY ($2)
       UNION SELECT * FROM linear_agent_sessions
       WHERE topic_id IN (SELECT topic_id FROM agent_forge_subscriptions WHERE id = ANY ($3) AND is_linked)
         AND EXISTS (SELECT FROM linear_session_updates WHERE session_id = id AND state = 'due')
     ) session
       LEFT JOIN linear_issues ON linear_issues.id = issue_id
       LEFT JOIN topics ON topics.id = session.topic_id
       LEFT JOIN channels ON channels.id = channel_id
       LEFT JOIN accounts ON accounts.id = agent_id
     WHERE ${isUnsettled}`,
    [sessionIds, topicIds, subscriptionIds],
  );
  return rows;
}
