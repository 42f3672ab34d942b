import type { Account } from '../accounts/account.js';
import { type Ask, askText, type Question, questionUpdate } from '../conversations/ask.js';
import { getAsk } from '../conversations/asks.js';
import { postOwnMessage } from '../conversations/messages.js';
import { lockOwnTopic } from '../conversations/topics.js';
import { Refusal } from '../platform/failures.js';
import { type Database, transaction, type Transaction } from '../platform/postgres/database.js';
import { waitingOriginIds, waitingOrLatest } from '../status/audience.js';
import { queueUpdate } from '../status/updates.js';
import { getOwnTurn } from './turns.js';

export interface NewAsk {
  topicId: string;
  requestId: string;
  questions: Question[];
  /** For a request for permission. */
  waitingTurnId?: string;
  /** The answers that Doorsill acts on itself, and that begin no turn. */
  quietAnswers?: string[];
}

/** Posts an agent's questions for a person to answer. A repeat returns the same ask. */
export function openAsk(db: Database, agent: Account, ask: NewAsk): Promise<Ask> {
  return transaction(db, (tx) => postAsk(tx, agent, ask));
}

export async function postAsk(tx: Transaction, agent: Account, ask: NewAsk): Promise<Ask> {
  const { topicId, requestId, questions, waitingTurnId, quietAnswers = [] } = ask;
  const topic = await lockOwnTopic(tx, topicId, agent);
  if (waitingTurnId && (await getOwnTurn(tx, waitingTurnId, agent.id)).state !== 'open') {
    throw new Refusal('conflict', 'This turn has ended, so nobody would hear the answer.');
  }
  const message = { author: agent, clientRequestId: `ask/${requestId}`, text: askText(questions), onlyTo: [] };
  const { id, outcome } = await postOwnMessage(tx, topic, message);
  await tx.query(
    `INSERT INTO asks (id, topic_id, agent_id, questions, waiting_turn_id, quiet_answers)
     VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT DO NOTHING`,
    [id, topicId, agent.id, JSON.stringify(questions), waitingTurnId, quietAnswers],
  );
  if (outcome === 'posted') {
    const waiting = await waitingOriginIds(tx, topicId, agent.id);
    await queueUpdate(
      tx,
      await waitingOrLatest(tx, topicId, waiting),
      questionUpdate(id, questions, waitingTurnId !== undefined),
    );
  }
  return (await getAsk(tx, id)).ask;
}
