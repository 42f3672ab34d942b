import type {
  Address,
  ArtifactKind,
  ArtifactState,
  Checks,
  Comment,
  QueueRemoval,
  Verdict,
} from '../providers/artifact.js';
import type { Provider } from '../providers/provider.js';

/** The new value of each thing that an `update` is about. */
export interface Update {
  title?: string;
  body?: string;
  labels?: string[];
  team?: string;
  headSha?: string;
  base?: string;
  draft?: boolean;
  mergeConflict?: true;
  /** Its base has moved, and a rule there lets it merge only when it is up to date. */
  behindBase?: true;
  /** The merge queue has thrown it out. `checks` are those of the queue's own commit. */
  dequeued?: Pick<QueueRemoval, 'reason' | 'checks'>;
  /** The provider has refused every read of it for a day. */
  unreadable?: true;
}

/** What changed, the same for every subscriber. */
export interface Notice {
  change: 'opened' | 'state' | 'update' | 'comment' | 'review' | 'checks';
  state?: ArtifactState['state'] | Verdict;
  /** The name of a tracker's workflow state. */
  stateName?: string;
  gone?: ArtifactState['gone'];
  /** Also a review's body, and the description of what was opened. */
  comment?: Comment;
  checks?: Checks;
  /** Absent from a catch-up, which says only that something was missed. */
  update?: Update;
}

export interface Notification extends Notice, Address {
  subscriptionId: string;
  provider: Provider;
  kind: ArtifactKind;
  title?: string;
  revision: string;
}

/** Sent to a subscription's workflow when the turn that held a notification completes. */
export const ackSignalName = 'ForgeNotificationAck';

export interface ForgeNotificationAck {
  subscriptionId: string;
  revision: string;
  notificationId: string;
}

/** How long the parts of a review wait for each other, so that one review is one turn. */
export const reviewHoldMs = 2000;

/** How long a notification may go unacknowledged before its subscription shows as overdue. */
export const overdueMs = 15 * 60_000;

/** The oldest notification of a subscription that is not acknowledged. */
export interface Awaited {
  sequence: number;
  change: Notice['change'];
  itemState: 'pending' | 'leased' | 'parked';
  since: string;
  waitedMs: number;
  /** How many have been dispatched after it. */
  behind: number;
  agent: string;
}

export function isPartOfReview({ change, comment }: Notice): boolean {
  return change === 'review' || comment?.path !== undefined;
}

export function blocksMerge({ mergeConflict, behindBase, dequeued }: Update = {}): boolean {
  return Boolean(mergeConflict ?? behindBase ?? dequeued);
}
