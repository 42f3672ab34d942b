import { abandonAsks } from '../conversations/asks.js';
import { lockTopic } from '../conversations/topics.js';
import { type Database, transaction, type Transaction } from '../platform/postgres/database.js';
import { inlineCode } from '../platform/text.js';
import { parkedError } from '../status/update.js';
import { queueUpdate } from '../status/updates.js';
import { acksOfTurn, subscriptionsParkedBy } from '../subscriptions/acknowledgements.js';
import { tellReadiness } from '../subscriptions/read-readiness.js';
import { expireTurn } from './expired-turns.js';
import { closeItems, returnItems } from './inbox.js';
import { recordUnknownUsage } from './record-usage.js';
import { releaseTrial } from './trials.js';
import { type TurnKey, turnLimits, type TurnReading } from './turn.js';
import { lockTurn, markSettled, type TurnRow } from './turns.js';
import { hasUntoldWaits } from './untold-waits.js';
import { retryDelay } from './wait.js';
import { putWait, until } from './waits.js';

/** Reads the turn, and ends it if its lease has run out. */
export function readTurn(db: Database, { turnId, topicId }: TurnKey, retrySeconds: number[]): Promise<TurnReading> {
  return transaction(db, async (tx) => {
    // The lease holds this lock until it commits or rolls back, so a missing row is missing for good.
    await lockTopic(tx, topicId);
    const turn = await lockTurn(tx, turnId);
    if (!turn) return { state: 'never-leased' };
    if (turn.state !== 'open')
      return { state: turn.state, backOffMs: retryDelay(turn.failedAttempts, retrySeconds).sleepMs };
    if (turn.leaseMs > 0) return { state: 'open', leaseMs: turn.leaseMs };

    await expireTurn(tx, turnId);
    return { state: 'expired', backOffMs: retryDelay(turn.failedAttempts + 1, retrySeconds).sleepMs };
  });
}

export interface Settlement {
  parked: boolean;
  hasAcks: boolean;
  /** Those that now wait for a parked notification. */
  subscriptionIds: string[];
  /** Its agent, if that has a wait of which origins have yet to hear. */
  agentIds?: string[];
}

/** Offers again, or parks, whatever an ended turn still holds, and lets go of its topic. */
export function settleTurn(db: Database, { turnId, topicId }: TurnKey, retrySeconds: number[]): Promise<Settlement> {
  return transaction(db, async (tx) => {
    await lockTopic(tx, topicId);
    const turn = await lockTurn(tx, turnId);
    // By its last attempt an item goes alone, so the turn's count is that item's.
    const parked = turn !== undefined && turn.failedAttempts >= turnLimits.attempts;
    if (parked) {
      const waiting = await closeItems(tx, turnId, 'parked');
      await queueUpdate(tx, waiting, parkedError(turnId, turn.agent, turnLimits.attempts, turn.error ?? ''));
    } else {
      await returnItems(tx, turnId);
      if (turn) await waitToRetry(tx, turn, retrySeconds);
    }
    await releaseTrial(tx, turnId);
    await recordUnknownUsage(tx, turnId);
    await abandonAsks(tx, { turnId });
    await markSettled(tx, turnId);
    await tellReadiness(tx, { topicId });
    const hasAcks = (await acksOfTurn(tx, turnId)).length > 0;
    return {
      parked,
      hasAcks,
      subscriptionIds: parked ? await subscriptionsParkedBy(tx, turnId) : [],
      agentIds: turn && (await hasUntoldWaits(tx, turn.agentId)) ? [turn.agentId] : [],
    };
  });
}

async function waitToRetry(tx: Transaction, turn: TurnRow, retrySeconds: number[]): Promise<void> {
  const { agentId, topicId, failedAttempts } = turn;
  const { waitMs } = retryDelay(failedAttempts, retrySeconds);
  if (waitMs === 0) return;
  const reason = `Attempt ${failedAttempts} of ${turnLimits.attempts} did not finish.${turn.error ? ` It ended with: ${inlineCode(turn.error)}.` : ''}`;
  await putWait(tx, { kind: 'retry', reason, agentId, topicId, timing: until(Date.now() + waitMs) });
}

/** Waits until the lease that started a turn's workflow has committed or rolled back. The agent is then working. */
export async function awaitLease(db: Database, { topicId }: TurnKey): Promise<void> {
  await transaction(db, async (tx) => {
    await lockTopic(tx, topicId);
    await tellReadiness(tx, { topicId });
  });
}
