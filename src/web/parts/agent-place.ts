import type { RosterEntry } from '../../client/index.js';

/** Where an agent stands in the tree. */
export function agentPlace({ role, parent }: Pick<RosterEntry, 'role' | 'parent'>): string {
  return parent ? `${role === 'manager' ? 'Manager under' : 'Peer of'} @${parent}` : 'Supervisor';
}
