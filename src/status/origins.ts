import { arraySql, prepared, type Queryable, theRow, type Transaction } from '../platform/postgres/database.js';
import { allRows, known, type Statement, write } from '../platform/postgres/statement.js';
import { type OriginEvent, providerOf } from '../providers/origin-event.js';
import type { Provider } from '../providers/provider.js';
import { closesSql, setsStateSql } from './stored-update.js';

export async function isKnownOrigin(db: Queryable, originId: string): Promise<boolean> {
  return (await db.query(prepared('SELECT FROM origins WHERE id = $1'), [originId])).rowCount === 1;
}

/** Records the event's origin, and locks it. Returns its topic, if it has been placed. Lock its issue first. */
export async function lockOrigin(tx: Transaction, event: OriginEvent): Promise<string | null> {
  const { sessionId, sessionBeganAt, issue, creatorId, thread, prompt } = event;
  const result = await tx.query<{ topicId: string | null }>(
    prepared(`INSERT INTO origins AS known (id, issue_id, creator_id, thread, is_delegation, created_at, provider)
     VALUES ($1, $2, $3, $4, $5, $6, $7)
     ON CONFLICT (id) DO UPDATE SET creator_id = coalesce(known.creator_id, $3), thread = coalesce($4, known.thread),
       is_delegation = known.is_delegation OR $5
     RETURNING topic_id AS "topicId"`),
    [sessionId, issue?.id, creatorId, thread, prompt.role === 'delegation', sessionBeganAt, providerOf(event)],
  );
  return theRow(result).topicId;
}

export function setOriginTopic(originId: string, topicId: string): Statement<void> {
  return write('UPDATE origins SET topic_id = $2 WHERE id = $1', [originId, topicId]);
}

/** An origin, as operators and the Temporal UI name it. */
export interface OriginLabel {
  id: string;
  provider: Provider;
  name: string;
  /** The agent that has its topic now. */
  agent: string | null;
}

/** Selects the `OriginLabel` of each row of `from`, which is known as `origin`. */
export function selectLabels(from: string, moreColumns = ''): string {
  return `SELECT origin.id, origin.provider, coalesce(identifier, origin.id) AS name, handle AS agent ${moreColumns}
    FROM ${from}
      LEFT JOIN issues ON issues.id = issue_id
      LEFT JOIN topics ON topics.id = origin.topic_id
      LEFT JOIN channels ON channels.id = channel_id
      LEFT JOIN accounts ON accounts.id = agent_id`;
}

/** SQL over `origins origin`: whether its workflow may have something to do. */
export const isUnsettled = `(
  EXISTS (SELECT FROM origin_updates WHERE session_id = origin.id AND state = 'due')
  OR (SELECT NOT ${closesSql} FROM origin_updates
    WHERE session_id = origin.id AND sent_at IS NOT NULL AND ${setsStateSql} ORDER BY sent_at DESC LIMIT 1)
  OR EXISTS (SELECT FROM inbox_items
    WHERE topic_id = origin.topic_id AND state IN ('pending', 'leased') AND origin.id = ANY (linear_session_ids)))`;

/** Of the origins named, and those of the topics named: the ones to wake. */
export function selectUnsettledOrigins({
  originIds = [],
  topicIds = [],
}: {
  originIds?: string[];
  topicIds?: string[];
}): Statement<OriginLabel[]> {
  if (originIds.length + topicIds.length === 0) return known([]);
  return allRows<OriginLabel>(
    `${selectLabels('origins origin')}
     WHERE (origin.id = ANY (${arraySql(1, 'text')}) OR origin.topic_id = ANY (${arraySql(2, 'uuid')})) AND ${isUnsettled}`,
    [originIds, topicIds],
  );
}
