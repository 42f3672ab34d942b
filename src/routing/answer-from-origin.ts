import { recordAnswer } from '../conversations/answer-ask.js';
import { getAsk } from '../conversations/asks.js';
import type { Queryable, Transaction } from '../platform/postgres/database.js';
import { type OriginEvent, providerOf } from '../providers/origin-event.js';
import { providers } from '../providers/provider.js';
import { readReply } from './reply.js';

/** The creators of the origins that have been shown a permission which this prompt may answer. Null for none. */
export async function creatorsAskedPermission(
  db: Queryable,
  { sessionId, issue, thread }: OriginEvent,
): Promise<(string | null)[]> {
  const { rows } = await db.query<{ creatorId: string | null }>(
    `SELECT DISTINCT creator_id AS "creatorId"
     FROM asks JOIN origins origin USING (topic_id)
       JOIN origin_updates ON session_id = origin.id AND cause = 'ask/' || asks.id
     WHERE asks.state = 'open' AND waiting_turn_id IS NOT NULL AND (origin.id = $1 OR (thread IS NOT NULL AND issue_id = $2))`,
    [sessionId, thread && issue?.id],
  );
  return rows.map(({ creatorId }) => creatorId);
}

/**
 * Settles the ask that a new prompt answers: the oldest open one of its session or thread, if it was shown first.
 * Returns whose inboxes the prompt then goes to.
 */
export async function answerFromOrigin(
  tx: Transaction,
  topicId: string,
  event: OriginEvent,
  grantsFor: (string | null)[],
): Promise<{ onlyTo: string[] } | undefined> {
  const { sessionId, thread, prompt } = event;
  const { rows } = await tx.query<{ id: string; creatorId: string | null }>(
    `SELECT asks.id, creator_id AS "creatorId"
     FROM asks JOIN origins origin USING (topic_id)
       JOIN origin_updates shown ON session_id = origin.id AND cause = 'ask/' || asks.id
     WHERE topic_id = $1 AND asks.state = 'open' AND shown.state IN ('due', 'sent') AND provider = $5
       AND (origin.id = $2 OR thread ->> 'rootId' = $3 OR ($3 IS NOT NULL AND thread = '{}'))
       AND date_trunc('milliseconds', shown.sent_at) <= $4
     ORDER BY asks.created_at LIMIT 1`,
    [topicId, sessionId, thread?.rootId, prompt.writtenAt, providerOf(event)],
  );
  if (!rows[0]) return undefined;
  const { ask, agentId, quietAnswers } = await getAsk(tx, rows[0].id);
  const reply = readReply(ask, event, { creatorId: rows[0].creatorId, grantsFor });
  if (!reply) return undefined;
  await recordAnswer(tx, ask.id, [reply.answer], prompt.author ?? `someone in ${providers[providerOf(event)].name}`);
  return { onlyTo: reply.isForInbox && !quietAnswers.includes(reply.answer) ? [agentId] : [] };
}
