import type { Role } from './account.js';

/** An agent that asks for work is noted this often, and counts as online for a little over twice as long. */
export const sightingSeconds = { every: 15, lasts: 40 } as const;

export interface Channel {
  id: string;
  name: string;
  kind: 'home' | 'routing';
  /** The agent that serves it. `waiting`: for a person's answer. */
  agent: { handle: string; role: Role; parent: string | null; status: 'working' | 'waiting' | 'online' | 'offline' };
}
