import type { TopicFile } from '../conversations/files/file.js';
import type { Message, Topic } from '../conversations/topic.js';
import type { Issue } from '../providers/origin-event.js';
import type { Notification } from '../subscriptions/notification.js';
import type { WorkPlan } from './work.js';

/**
 * `forgiven` is bounded because an item's own work can be what starves its runner. `joined` is, so that a loop of
 * messages cannot hide in one turn from the limit of turns.
 */
export const turnLimits = {
  items: 50,
  bytes: 256 * 1024,
  attemptsTogether: 2,
  attempts: 5,
  forgiven: 5,
  joined: 10,
} as const;

/** `cancelled`: the work was taken from the agent, as by a hand-off, through no fault of its own. */
export type TurnState = 'open' | 'completed' | 'failed' | 'expired' | 'cancelled';

export interface TurnKey {
  turnId: string;
  topicId: string;
}

/** The workflows whose rows a request has changed. */
export interface WorkflowsToWake {
  turns?: TurnKey[];
  /** Topics whose origins may have something to be told, or whose pull requests are to be looked at. */
  topicIds?: string[];
  originIds?: string[];
  /** Agents whose waits have begun or changed. */
  agentIds?: string[];
  subscriptionIds?: string[];
  /** Ended, or passed to another agent. Their workflows are woken only if they are running. */
  leftSubscriptionIds?: string[];
}

export type InboxItem = { id: string } & (
  { type: 'message'; message: Message } | { type: 'forge'; notification: Notification }
);

export type ItemFile = TopicFile & { itemId: string };

export interface LeasedTurn extends WorkPlan {
  id: string;
  agent: string;
  topic: Topic;
  channel: string;
  issue: Issue | null;
  /** Whom the supervisor can hand a topic in `routing` to. Empty elsewhere. */
  managers: string[];
  items: InboxItem[];
  files: ItemFile[];
  attempt: number;
  /** An earlier turn held some of its items, and was cut short through no fault of theirs. */
  isResumed?: boolean;
}

/** What a turn's workflow must do next. */
/** It has a `settlement` if the turn was settled as it ended. */
export type TurnReading =
  | { state: 'open'; leaseMs: number }
  | { state: Exclude<TurnState, 'open'>; backOffMs: number; settlement?: Settlement }
  | { state: 'never-leased' };

/** What is left for a turn's workflow to do once its rows are settled. */
export interface Settlement {
  parked: boolean;
  hasAcks: boolean;
  /** Those that now wait for a parked notification. */
  subscriptionIds: string[];
  /** Its agent, if that has a wait of which origins have yet to hear. */
  agentIds?: string[];
}

export interface Offer {
  id: string;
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
