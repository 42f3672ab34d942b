// What people see beside a conversation.
import type { ItemState } from '../conversations/topic.js';
import type { Readiness } from '../platform/shared/readiness.js';
import type { Provider } from '../providers/provider.js';
import type { Current } from './current.js';
import type { Notification } from './notification.js';
import type { Subscription } from './subscription.js';

/** A notification, and how far it has come with the agent that it is for. */
export interface TopicNotification {
  id: string;
  agent: string;
  state: ItemState;
  createdAt: string;
  notification: Notification;
}

export interface WatchedArtifact extends Subscription {
  name: string;
  agent: string;
  /** It is the topic's own work, and not something that it only watches. */
  linked: boolean;
  /** How many notifications the agent has yet to finish a turn with. */
  behind: number;
}

export interface OwnPullRequest {
  name: string;
  current: Current;
  /** The agent that answers for it. */
  agent: string;
  /** Null if no agent hears of it in this topic. */
  subscriptionId: string | null;
  /** Null once it is merged or closed. */
  readiness: Readiness | null;
}

export interface TopicContext {
  issue: {
    provider: Provider;
    identifier: string | null;
    title: string | null;
    url: string | null;
    routingReason: string | null;
    /** How many prompts from origins the agent has yet to finish a turn with. */
    behind: number;
  } | null;
  /** The newest first. */
  pullRequests: OwnPullRequest[];
  subscriptions: WatchedArtifact[];
}
