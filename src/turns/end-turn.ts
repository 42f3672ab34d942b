import type { Account } from '../accounts/account.js';
import { hasAskedIn } from '../conversations/asks.js';
import { postMessage } from '../conversations/messages.js';
import type { ServedTopic } from '../conversations/topics.js';
import type { Database, Transaction } from '../platform/postgres/database.js';
import { run, together } from '../platform/postgres/statement.js';
import { turnAnswer } from '../status/update.js';
import { queueUpdates } from '../status/updates.js';
import { closeCaughtUpItems, selectHoldsCatchUp } from '../subscriptions/catch-up.js';
import { tellReadiness } from '../subscriptions/read-readiness.js';
import { judgeEnd, type TurnEnd } from './ending.js';
import { expireTurn, forgiveExpiry } from './expired-turns.js';
import { closeItems, countFailedAttempt, returnItems } from './inbox.js';
import { lastSteps } from './settle-turn.js';
import { returnUnheard } from './steer-turn.js';
import { proveTrial } from './trials.js';
import type { TurnKey } from './turn.js';
import { markCompleted, markEnded, type TurnRow, withOwnTurn } from './turns.js';
import { endWaits } from './waits.js';

/**
 * Records how an agent ended its turn. A repeat changes nothing, and nor does the end of a cancelled turn.
 * Returns the turn if its workflow still has to hear of this.
 */
export function endTurn(db: Database, agent: Account, turnId: string, end: TurnEnd): Promise<TurnKey | undefined> {
  return withOwnTurn(db, { turnId, agentId: agent.id }, async (tx, { topic, turn }) => {
    if (judgeEnd(turn, end.state) !== 'ignore') {
      if (end.state === 'completed') await complete(tx, { agent, topic, turnId, isTrial: turn.isTrial }, end);
      else if (end.state === 'cancelled') await giveBack(tx, turnId, turn);
      else {
        await markEnded(tx, turnId, 'failed', end.error);
        await countFailedAttempt(tx, turnId);
      }
    }
    // A completed turn is settled before its workflow hears of it, so a repeat tells the workflow again.
    return turn.settled && turn.state !== 'completed' ? undefined : { turnId, topicId: topic.id };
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

interface Completing {
  agent: Account;
  topic: ServedTopic;
  turnId: string;
  isTrial: boolean;
}

async function complete(tx: Transaction, completing: Completing, end: TurnEnd & { state: 'completed' }): Promise<void> {
  const { topic, turnId, isTrial } = completing;
  if (isTrial) await proveTrial(tx, turnId);
  if (end.heard) await returnUnheard(tx, turnId, end.heard);
  const { originIds, holdsCatchUp, ownsPullRequests } = await together(tx, {
    completed: markCompleted(turnId),
    originIds: closeItems(turnId, 'done'),
    holdsCatchUp: selectHoldsCatchUp(turnId),
    ...lastSteps({ turnId, topicId: topic.id }),
  });
  if (holdsCatchUp) await closeCaughtUpItems(tx, turnId);
  await answer(tx, completing, originIds, end.reply);
  if (ownsPullRequests) await tellReadiness(tx, { topicId: topic.id });
}

async function answer(
  tx: Transaction,
  { agent, topic, turnId }: Completing,
  originIds: string[],
  reply: string | undefined,
): Promise<void> {
  // The question was its reply. Saying that there was none would reach the origin just after the answer.
  if (reply === undefined && (originIds.length === 0 || (await hasAskedIn(tx, turnId)))) return;
  const queued = queueUpdates(originIds, [{ update: turnAnswer(turnId, agent.handle, reply) }]);
  if (reply === undefined) await run(tx, queued);
  else await postMessage(tx, topic, { author: agent, clientRequestId: `turn/${turnId}`, text: reply }, queued);
}
