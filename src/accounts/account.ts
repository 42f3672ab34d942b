export interface Account {
  id: string;
  handle: string;
  kind: 'user' | 'agent' | 'system';
  /** Only a user can be one. */
  isAdmin?: boolean;
  /** Set for a user who calls from the web app. */
  signInId?: string;
}

/** The admin token has no account, so it cannot be the author of anything. */
export type Caller = Account | 'admin';

export type Role = 'manager' | 'peer';

export interface Agent {
  id: string;
  handle: string;
  role: Role;
  /** Null for the supervisor alone. */
  parentId: string | null;
  homeChannelId: string;
}

export interface RosterEntry {
  id: string;
  handle: string;
  role: Role;
  parent: string | null;
  limits: string[] | null;
  homeChannelId: string;
  inbox: { pending: number; leased: number; parked: number };
}

/** Seeded by the first migration. They have no inbox, no token and no place in the roster. */
export const systemAccounts = {
  doorsill: { id: '00000000-0000-4000-8000-000000000001', handle: 'doorsill', kind: 'system' },
  linear: { id: '00000000-0000-4000-8000-000000000002', handle: 'linear', kind: 'system' },
} as const satisfies Record<string, Account>;

export function isReservedHandle(handle: string): boolean {
  // An agent's home channel has its name.
  return Object.hasOwn(systemAccounts, handle) || handle === 'routing';
}
