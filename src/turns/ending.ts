// Decides what an agent's word that its turn has ended comes to.
import { Refusal } from '../platform/failures.js';
import type { TurnState } from './turn.js';

/**
 * `cancelled`: the runner gives the turn back, so it costs its items no attempt, even if the lease has run out.
 * `heard`: of the items that joined the turn, those that reached the agent. All did, if it is left out.
 */
export type TurnEnd =
  | { state: 'completed'; reply?: string; heard?: string[] }
  | { state: 'failed'; error: string }
  | { state: 'cancelled' };

/**
 * `record`: the turn ends as the agent says. `forgive`: its lease ran out, and the attempt that this cost is given
 * back. `ignore`: it is a repeat, or the turn was taken from the agent. Refuses anything else.
 */
export function judgeEnd(
  turn: { state: TurnState; leaseMs: number },
  claimed: TurnEnd['state'],
): 'record' | 'forgive' | 'ignore' {
  if (turn.state === 'open' && turn.leaseMs > 0) return 'record';
  if (turn.state === 'open' || turn.state === 'expired') {
    if (claimed === 'cancelled') return 'forgive';
    throw new Refusal('conflict', 'The lease on this turn expired, so its items will be offered again.');
  }
  if (turn.state === claimed || turn.state === 'cancelled') return 'ignore';
  throw new Refusal('conflict', `This turn has already ${turn.state}.`);
}
