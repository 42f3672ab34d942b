import type { TurnKey, TurnReading } from '../domain/turns.js';
import { readTurn, type Settlement, settleTurn } from '../store/settle-turn.js';
import type { Dependencies } from './dependencies.js';

export interface TurnActivities {
  /** Safe to repeat: only an open turn can expire. */
  readTurn(turn: TurnKey): Promise<TurnReading>;
  /** Safe to repeat: a settled turn holds no items. */
  settleTurn(turn: TurnKey): Promise<Settlement>;
}

export function createTurnActivities({ db, log, metrics }: Dependencies): TurnActivities {
  return {
    async readTurn(turn) {
      const reading = await readTurn(db, turn);
      if (reading.state !== 'open') {
        metrics.turns.inc({ outcome: reading.state });
        log[reading.state === 'expired' ? 'warn' : 'info']({ ...turn, outcome: reading.state }, 'Turn ended');
      }
      return reading;
    },

    async settleTurn(turn) {
      const settlement = await settleTurn(db, turn);
      if (settlement.parked) log.error(turn, 'Item parked after its last attempt');
      return settlement;
    },
  };
}
