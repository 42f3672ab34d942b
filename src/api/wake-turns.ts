import { messageOf } from '../domain/failures.js';
import type { TurnKey } from '../domain/turns.js';
import { wakeTurn } from '../temporal/turns.js';
import type { ApiDependencies } from './dependencies.js';

/** Never fails the request: the rows are committed, and an unwoken workflow reads them when the lease runs out. */
export async function wakeTurns({ temporal, log }: ApiDependencies, turns: TurnKey[]): Promise<void> {
  await Promise.all(
    turns.map((turn) =>
      wakeTurn(temporal, turn).catch((error: unknown) =>
        log.warn(turn, `Could not wake the turn: ${messageOf(error)}`),
      ),
    ),
  );
}
