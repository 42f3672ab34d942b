import { awaitLease, readTurn, settleTurn } from '../turns/settle-turn.js';
import type { Settlement, TurnKey, TurnReading, WorkflowsToWake } from '../turns/turn.js';
import { wakeWorkflows } from '../turns/wake.js';
import type { Dependencies } from './dependencies.js';

export interface TurnActivities {
  /** Safe to repeat: a wake-up carries nothing. */
  wake(toWake: WorkflowsToWake): Promise<void>;
  /** Has the topic's origins send what the lease queued for them. Safe to repeat: a wake-up carries nothing. */
  reportTurnStart(turn: TurnKey): Promise<void>;
  /** Safe to repeat: only an open turn can expire. */
  readTurn(turn: TurnKey): Promise<TurnReading>;
  /** Safe to repeat: a settled turn holds no items. */
  settleTurn(turn: TurnKey): Promise<Settlement>;
}

export function createTurnActivities({ db, temporal, retrySeconds, log, metrics }: Dependencies): TurnActivities {
  return {
    wake: (toWake) => wakeWorkflows(db, temporal, toWake),

    async reportTurnStart(turn) {
      await awaitLease(db, turn);
      await wakeWorkflows(db, temporal, { topicIds: [turn.topicId] });
    },

    async readTurn(turn) {
      const reading = await readTurn(db, turn, retrySeconds);
      if (reading.state !== 'open') {
        metrics.turns.inc({ outcome: reading.state });
        log[reading.state === 'expired' ? 'warn' : 'info']({ ...turn, outcome: reading.state }, 'Turn ended');
      }
      return reading;
    },

    async settleTurn(turn) {
      const settlement = await settleTurn(db, turn, retrySeconds);
      if (settlement.parked) log.error(turn, 'Item parked after its last attempt');
      return settlement;
    },
  };
}
