import type { Account } from '../accounts/account.js';
import { Refusal } from '../platform/failures.js';
import { turnResponse } from '../domain/session/updates.js';
import type { TurnKey } from './turn.js';
import { hasAskedIn } from '../conversations/asks.js';
import { addMember } from '../accounts/channels.js';
import { type Database, transaction, type Transaction } from '../platform/postgres/database.js';
import { expireTurn, forgiveExpiry } from './expired-turns.js';
import { closeItems, countFailedAttempt, returnItems } from './inbox.js';
import { postMessage } from '../store/messages.js';
import { queueSessionUpdate } from '../store/session/updates.js';
import { lockTopic, type ServedTopic } from '../conversations/topics.js';
import { getOwnTurn, lockTurn, markEnded } from './turns.js';

/** `cancelled`: the runner gives the turn back, so it costs its items no attempt, even if the lease has run out. */
export type TurnEnd =
  { state: 'completed'; reply?: string } | { state: 'failed'; error: string } | { state: 'cancelled' };

/**
 * Records how an agent ended its turn. A repeat changes nothing, and nor does the end of a cancelled turn.
 * Returns the turn if its workflow still has to hear of this.
 */
export function endTurn(db: Database, agent: Account, turnId: string, end: TurnEnd): Promise<TurnKey | undefined> {
  return transaction(db, async (tx) => {
    const { topicId } = await getOwnTurn(tx, turnId, agent.id);
    const topic = await lockTopic(tx, topicId);
    const turn = await lockTurn(tx, turnId);

    if (turn?.state === 'open' && turn.leaseMs > 0) {
      await markEnded(tx, turnId, end.state, end.state === 'failed' ? end.error : undefined);
      if (end.state === 'failed') await countFailedAttempt(tx, turnId);
      else if (end.state === 'cancelled') await returnItems(tx, turnId);
      else await answer(tx, { agent, topic, turnId }, end.reply);
    } else if (turn?.state === 'open' || turn?.state === 'expired') {
      if (end.state !== 'cancelled')
        throw new Refusal('conflict', 'The lease on this turn expired, so its items will be offered again.');
      if (turn.state === 'open') await expireTurn(tx, turnId);
      await forgiveExpiry(tx, turnId);
    } else if (turn?.state !== end.state && turn?.state !== 'cancelled') {
      throw new Refusal('conflict', `This turn has already ${turn?.state}.`);
    }
    return turn.settled ? undefined : { turnId, topicId };
  });
}

async function answer(
  tx: Transaction,
  { agent, topic, turnId }: { agent: Account; topic: ServedTopic; turnId: string },
  reply: string | undefined,
): Promise<void> {
  const sessionIds = await closeItems(tx, turnId, 'done');
  // The question was its reply. Saying that there was none would reach Linear just after the answer.
  if (reply === undefined && (await hasAskedIn(tx, turnId))) return;
  await queueSessionUpdate(tx, sessionIds, turnResponse(turnId, agent.handle, reply));
  if (reply === undefined) return;
  // An agent that was called into another's channel joins it by answering.
  if (topic.agentId !== agent.id) await addMember(tx, topic.channelId, agent.id);
  await postMessage(tx, topic, { author: agent, clientRequestId: `turn/${turnId}`, text: reply });
}
