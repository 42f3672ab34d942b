import { systemAccounts } from '../../accounts/account.js';
import { chosenOption } from '../../conversations/ask.js';
import type { SessionEvent } from '../../domain/session/event.js';
import { recordAnswer } from '../../conversations/answer-ask.js';
import { getAsk } from '../../conversations/asks.js';
import type { Transaction } from '../../platform/postgres/database.js';

/**
 * Settles the ask that a new prompt answers: the oldest open one of its session or thread, if it was shown first.
 * Returns whose inboxes the prompt then goes to.
 */
export async function answerFromLinear(
  tx: Transaction,
  topicId: string,
  { sessionId, thread, prompt }: SessionEvent,
): Promise<{ onlyTo: string[] } | undefined> {
  const { rows } = await tx.query<{ id: string; creatorId: string | null }>(
    `SELECT asks.id, creator_id AS "creatorId"
     FROM asks JOIN linear_agent_sessions session USING (topic_id)
       JOIN linear_session_updates shown ON session_id = session.id AND cause = 'ask/' || asks.id
     WHERE topic_id = $1 AND asks.state = 'open' AND shown.state IN ('due', 'sent')
       AND (session.id = $2 OR thread ->> 'rootId' = $3 OR ($3 IS NOT NULL AND thread = '{}'))
       AND date_trunc('milliseconds', shown.sent_at) <= $4
       AND NOT EXISTS (SELECT FROM messages WHERE author_id = $5 AND client_request_id = $6)
     ORDER BY asks.created_at LIMIT 1`,
    [topicId, sessionId, thread?.rootId, prompt.writtenAt, systemAccounts.linear.id, prompt.key],
  );
  if (!rows[0]) return undefined;
  const { ask, agentId } = await getAsk(tx, rows[0].id);
  if (ask.permission && (prompt.authorId === null || prompt.authorId !== rows[0].creatorId)) return undefined;

  // In a thread, an answer has to mention the app to be heard at all.
  const said = thread ? prompt.text.replace(/^\s*@\S+\s+|\s+@\S+\s*$/, '') : prompt.text;
  const [only] = ask.questions.length === 1 ? ask.questions : [];
  const option = only && chosenOption(only, said);
  await recordAnswer(tx, ask.id, [option ?? said], prompt.author ?? 'someone in Linear');
  // Words in place of an option grant nothing, and the agent hears them next.
  return { onlyTo: ask.permission && option !== undefined ? [] : [agentId] };
}
