import { providers } from '../providers/provider.js';

export interface Account {
  id: string;
  handle: string;
  kind: 'user' | 'agent' | 'system';
  /** Only a user can be one. */
  isAdmin?: boolean;
  /** Set for a user who calls from the web app. */
  signInId?: string;
  /** Set for an agent that calls with a topic token, which opens no other topic. */
  onlyTopicId?: string;
}

/** The admin token has no account, so it cannot be the author of anything. */
export type Caller = Account | 'admin';

/** The one topic that the caller's token opens, if it is a topic token. */
export function onlyTopicOf(caller: Caller): string | undefined {
  return caller === 'admin' ? undefined : caller.onlyTopicId;
}

/** Whether the caller's token reaches as far as this topic. Its account must be able to see the topic too. */
export function tokenOpens(caller: Caller, topicId: string): boolean {
  return (onlyTopicOf(caller) ?? topicId.toLowerCase()) === topicId.toLowerCase();
}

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

/** Writes Doorsill's own notes. Like the other system accounts, it has no inbox, no token and no place in the roster. */
export const doorsillAccount: Account = {
  id: '00000000-0000-4000-8000-000000000001',
  handle: 'doorsill',
  kind: 'system',
};

/** A user, or a system account that carries what a person wrote at an origin. */
export function speaksForPerson({ id, kind }: Account): boolean {
  return kind !== 'agent' && id !== doorsillAccount.id;
}

/** `speaksForPerson` as SQL over `accounts`. */
export const speaksForPersonSql = `(accounts.kind <> 'agent' AND accounts.id <> '${doorsillAccount.id}')`;

export function isReservedHandle(handle: string): boolean {
  // An agent's home channel has its name, so no agent can be called `routing`.
  const reserved = [doorsillAccount.handle, 'routing', ...Object.values(providers).map((one) => one.bridgeHandle)];
  return reserved.includes(handle);
}
