import type { Account } from '../accounts/account.js';
import { addMember } from '../accounts/channels.js';
import { hasAskedIn } from '../conversations/asks.js';
import { postMessage } from '../conversations/messages.js';
import { lockTopic, type ServedTopic } from '../conversations/topics.js';
import { type Database, transaction, type Transaction } from '../platform/postgres/database.js';
import { turnAnswer } from '../status/update.js';
import { queueUpdate } from '../status/updates.js';
import { closeCaughtUpItems } from '../subscriptions/catch-up.js';
import { judgeEnd, type TurnEnd } from './ending.js';
import { expireTurn, forgiveExpiry } from './expired-turns.js';
import { closeItems, countFailedAttempt, returnItems } from './inbox.js';
import { returnUnheard } from './steer-turn.js';
import { proveTrial } from './trials.js';
import type { TurnKey } from './turn.js';
import { getOwnTurn, lockTurn, markEnded, type TurnRow } from './turns.js';
import { endWaits } from './waits.js';

/**
 * Records how an agent ended its turn. A repeat changes nothing, and nor does the end of a cancelled turn.
 * Returns the turn if its workflow still has to hear of this.
 */
export function endTurn(db: Database, agent: Account, turnId: string, end: TurnEnd): Promise<TurnKey | undefined> {
  return transaction(db, async (tx) => {
    const { topicId } = await getOwnTurn(tx, turnId, agent.id);
    const topic = await lockTopic(tx, topicId);
    const turn = await lockTurn(tx, turnId);

    if (!turn) return undefined;
    if (judgeEnd(turn, end.state) !== 'ignore') {
      if (end.state === 'cancelled') await giveBack(tx, turnId, turn);
      else await markEnded(tx, turnId, end.state, end.state === 'failed' ? end.error : undefined);
      if (end.state === 'failed') await countFailedAttempt(tx, turnId);
      if (end.state === 'completed') await answer(tx, { agent, topic, turnId }, end);
    }
    return turn.settled ? undefined : { turnId, topicId };
  });
}

/** Takes back a turn that is open or has expired, at no cost to its items. */
export async function giveBack(tx: Transaction, turnId: string, turn: TurnRow): Promise<void> {
  if (judgeEnd(turn, 'cancelled') === 'record') {
    await markEnded(tx, turnId, 'cancelled');
    return returnItems(tx, turnId);
  }
  if (turn.state === 'open') await expireTurn(tx, turnId);
  if (await forgiveExpiry(tx, turnId))
    await endWaits(tx, { agentId: turn.agentId, topicId: turn.topicId, kind: 'retry' });
}

async function answer(
  tx: Transaction,
  { agent, topic, turnId }: { agent: Account; topic: ServedTopic; turnId: string },
  { reply, heard }: TurnEnd & { state: 'completed' },
): Promise<void> {
  await proveTrial(tx, turnId);
  if (heard) await returnUnheard(tx, turnId, heard);
  const originIds = await closeItems(tx, turnId, 'done');
  await closeCaughtUpItems(tx, turnId);
  // The question was its reply. Saying that there was none would reach the origin just after the answer.
  if (reply === undefined && (await hasAskedIn(tx, turnId))) return;
  await queueUpdate(tx, originIds, turnAnswer(turnId, agent.handle, reply));
  if (reply === undefined) return;
  // An agent that was called into another's channel joins it by answering.
  if (topic.agentId !== agent.id) await addMember(tx, topic.channelId, agent.id);
  await postMessage(tx, topic, { author: agent, clientRequestId: `turn/${turnId}`, text: reply });
}
