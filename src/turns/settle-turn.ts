import { abandonAsksOfTurn } from '../conversations/asks.js';
import { lockTopic } from '../conversations/topics.js';
import { type Database, type Queryable, transaction, type Transaction } from '../platform/postgres/database.js';
import { run, type Statement, together } from '../platform/postgres/statement.js';
import { inlineCode } from '../platform/text.js';
import { parkedError } from '../status/update.js';
import { queueUpdate } from '../status/updates.js';
import { selectAcksOfTurn, subscriptionsParkedBy } from '../subscriptions/acknowledgements.js';
import { selectOwnsPullRequests, tellReadiness } from '../subscriptions/read-readiness.js';
import { expireTurn, forgiveIfRotated } from './expired-turns.js';
import { closeItems, returnItems } from './inbox.js';
import { recordUnknownUsage } from './record-usage.js';
import { releaseTrial } from './trials.js';
import { type Settlement, type TurnKey, turnLimits, type TurnReading } from './turn.js';
import { lockTurn, markSettled, selectTurn, type TurnRow } from './turns.js';
import { selectAgentWithUntoldWaits } from './untold-waits.js';
import { retryDelay } from './wait.js';
import { putWait, until } from './waits.js';

/** Reads the turn, and ends it if its lease has run out. */
export async function readTurn(
  db: Database,
  { turnId, topicId }: TurnKey,
  retrySeconds: number[],
): Promise<TurnReading> {
  const { turn: seen, settlement } = await readSettlement(db, turnId);
  if (seen?.state === 'completed' && seen.settled) return { state: 'completed', backOffMs: 0, settlement };
  return transaction(db, async (tx) => {
    // The lease holds this lock until it commits or rolls back, so a missing row is missing for good.
    await lockTopic(tx, topicId);
    const turn = await lockTurn(tx, turnId);
    if (!turn) return { state: 'never-leased' };
    if (turn.state !== 'open')
      return { state: turn.state, backOffMs: retryDelay(turn.failedAttempts, retrySeconds).sleepMs };
    if (turn.leaseMs > 0) return { state: 'open', leaseMs: turn.leaseMs };

    await expireTurn(tx, turnId);
    const failedAttempts = turn.failedAttempts + ((await forgiveIfRotated(tx, turnId)) ? 0 : 1);
    return { state: 'expired', backOffMs: retryDelay(failedAttempts, retrySeconds).sleepMs };
  });
}

/** Offers again, or parks, whatever an ended turn still holds, and lets go of its topic. */
export function settleTurn(db: Database, { turnId, topicId }: TurnKey, retrySeconds: number[]): Promise<Settlement> {
  return transaction(db, async (tx) => {
    await lockTopic(tx, topicId);
    const turn = await lockTurn(tx, turnId);
    // By its last attempt an item goes alone, so the turn's count is that item's.
    const parked = turn !== undefined && turn.failedAttempts >= turnLimits.attempts;
    if (parked) {
      const waiting = await run(tx, closeItems(turnId, 'parked'));
      await queueUpdate(tx, waiting, parkedError(turnId, turn.agent, turnLimits.attempts, turn.error ?? ''));
    } else {
      await returnItems(tx, turnId);
      if (turn) await waitToRetry(tx, turn, retrySeconds);
    }
    const { ownsPullRequests } = await together(tx, {
      settled: markSettled(turnId),
      released: releaseTrial(turnId),
      ...lastSteps({ turnId, topicId }),
    });
    if (ownsPullRequests) await tellReadiness(tx, { topicId });
    const { settlement } = await readSettlement(tx, turnId);
    return parked ? { ...settlement, parked, subscriptionIds: await subscriptionsParkedBy(tx, turnId) } : settlement;
  });
}

/** For any turn as it is settled. If its topic owns pull requests, the caller then tells of their state. */
export function lastSteps(
  turn: TurnKey,
): Record<'usage' | 'asks', Statement<void>> & { ownsPullRequests: Statement<boolean> } {
  return {
    usage: recordUnknownUsage(turn.turnId),
    asks: abandonAsksOfTurn(turn),
    ownsPullRequests: selectOwnsPullRequests(turn.topicId),
  };
}

async function readSettlement(db: Queryable, turnId: string): Promise<{ turn?: TurnRow; settlement: Settlement }> {
  const { turn, acks, agentIds } = await together(db, {
    turn: selectTurn(turnId),
    acks: selectAcksOfTurn(turnId),
    agentIds: selectAgentWithUntoldWaits(turnId),
  });
  return { turn, settlement: { parked: false, hasAcks: acks.length > 0, subscriptionIds: [], agentIds } };
}

async function waitToRetry(tx: Transaction, turn: TurnRow, retrySeconds: number[]): Promise<void> {
  const { agentId, topicId, failedAttempts } = turn;
  const { waitMs } = retryDelay(failedAttempts, retrySeconds);
  if (waitMs === 0) return;
  const reason = `Attempt ${failedAttempts} of ${turnLimits.attempts} did not finish.${turn.error ? ` It ended with: ${inlineCode(turn.error)}.` : ''}`;
  await putWait(tx, { kind: 'retry', reason, agentId, topicId, timing: until(Date.now() + waitMs) });
}

/** Waits until the lease that started a turn's workflow has committed or rolled back. */
export async function awaitLease(db: Database, { topicId }: TurnKey): Promise<void> {
  await transaction(db, async (tx) => {
    await lockTopic(tx, topicId);
    await tellReadiness(tx, { topicId });
  });
}
