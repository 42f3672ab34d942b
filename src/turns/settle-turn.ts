import { parkedError } from '../domain/session/updates.js';
import { backOffMs, type TurnKey, turnLimits, type TurnReading } from './turn.js';
import { abandonAsks } from '../conversations/asks.js';
import { type Database, transaction } from '../platform/postgres/database.js';
import { expireTurn } from './expired-turns.js';
import { acksOfTurn, subscriptionsParkedBy } from '../subscriptions/acknowledgements.js';
import { closeItems, returnItems } from './inbox.js';
import { queueSessionUpdate } from '../store/session/updates.js';
import { lockTopic } from '../conversations/topics.js';
import { lockTurn, markSettled } from './turns.js';

/** Reads the turn, and ends it if its lease has run out. */
export function readTurn(db: Database, { turnId, topicId }: TurnKey): Promise<TurnReading> {
  return transaction(db, async (tx) => {
    // The lease holds this lock until it commits or rolls back, so a missing row is missing for good.
    await lockTopic(tx, topicId);
    const turn = await lockTurn(tx, turnId);
    if (!turn) return { state: 'never-leased' };
    if (turn.state !== 'open') return { state: turn.state, backOffMs: backOffMs(turn.failedAttempts) };
    if (turn.leaseMs > 0) return { state: 'open', leaseMs: turn.leaseMs };

    await expireTurn(tx, turnId);
    return { state: 'expired', backOffMs: backOffMs(turn.failedAttempts + 1) };
  });
}

export interface Settlement {
  parked: boolean;
  hasAcks: boolean;
  /** Those that now wait for a parked notification. */
  subscriptionIds: string[];
}

/** Offers again, or parks, whatever an ended turn still holds, and lets go of its topic. */
export function settleTurn(db: Database, { turnId, topicId }: TurnKey): Promise<Settlement> {
  return transaction(db, async (tx) => {
    await lockTopic(tx, topicId);
    const turn = await lockTurn(tx, turnId);
    // By its last attempt an item goes alone, so the turn's count is that item's.
    const parked = turn !== undefined && turn.failedAttempts >= turnLimits.attempts;
    if (parked) {
      const waiting = await closeItems(tx, turnId, 'parked');
      await queueSessionUpdate(tx, waiting, parkedError(turnId, turn.agent, turn.error ?? ''));
    } else {
      await returnItems(tx, turnId);
    }
    await abandonAsks(tx, { turnId });
    await markSettled(tx, turnId);
    const hasAcks = (await acksOfTurn(tx, turnId)).length > 0;
    return { parked, hasAcks, subscriptionIds: parked ? await subscriptionsParkedBy(tx, turnId) : [] };
  });
}

/** Resolves once the lease that started a turn's workflow has committed or rolled back. */
export async function awaitLease(db: Database, { topicId }: TurnKey): Promise<void> {
  await transaction(db, (tx) => lockTopic(tx, topicId));
}
