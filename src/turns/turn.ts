import type { InboxItem, Topic } from '../conversations/topic.js';
import type { LinearIssue } from '../domain/session/event.js';

/** `forgiven` is bounded because an item's own work can be what starves its runner. */
export const turnLimits = { items: 50, bytes: 256 * 1024, attemptsTogether: 2, attempts: 5, forgiven: 5 } as const;

/** `cancelled`: the work was taken from the agent, as by a hand-off, through no fault of its own. */
export type TurnState = 'open' | 'completed' | 'failed' | 'expired' | 'cancelled';

export interface TurnKey {
  turnId: string;
  topicId: string;
}

/** The workflows whose rows a request has changed. */
export interface Disturbed {
  turns?: TurnKey[];
  /** Topics whose Linear sessions may have something to be told. */
  topicIds?: string[];
  sessionIds?: string[];
  subscriptionIds?: string[];
  /** Ended, or passed to another agent. Their workflows are woken only if they are running. */
  leftSubscriptionIds?: string[];
}

export interface LeasedTurn {
  id: string;
  agent: string;
  topic: Topic;
  channel: string;
  issue: LinearIssue | null;
  /** Whom the supervisor can hand a topic in `routing` to. Empty elsewhere. */
  managers: string[];
  items: InboxItem[];
  attempt: number;
}

/** What a turn's workflow must do next. */
export type TurnReading =
  | { state: 'open'; leaseMs: number }
  | { state: Exclude<TurnState, 'open'>; backOffMs: number }
  | { state: 'never-leased' };

interface Offer {
  sizeBytes: number;
  failedAttempts: number;
}

/**
 * The leading items that make one turn: always at least one. An item that keeps failing goes alone,
 * so that it cannot take its neighbours with it when it is parked.
 */
export function itemsForTurn<Item extends Offer>(pending: readonly Item[]): Item[] {
  const chosen: Item[] = [];
  let bytes = 0;
  for (const item of pending.slice(0, turnLimits.items)) {
    bytes += item.sizeBytes;
    const goesAlone = item.failedAttempts >= turnLimits.attemptsTogether;
    if (chosen.length > 0 && (goesAlone || bytes > turnLimits.bytes)) break;
    chosen.push(item);
    if (goesAlone) break;
  }
  return chosen;
}

/** One second, doubling. Nothing waits before it is parked. */
export function backOffMs(failedAttempts: number): number {
  return failedAttempts < 1 || failedAttempts >= turnLimits.attempts ? 0 : 1000 * 2 ** (failedAttempts - 1);
}
