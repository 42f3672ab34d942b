// What people see around a conversation.
import type { Role } from '../accounts/account.js';
import type { ItemState, Topic } from '../conversations/topic.js';
import type { Notification } from './notification.js';
import type { Subscription } from './subscription.js';

/** An agent that asks for work is noted this often, and counts as online for a little over twice as long. */
export const sightingSeconds = { every: 15, lasts: 40 } as const;

export interface Channel {
  id: string;
  name: string;
  kind: 'home' | 'routing';
  /** The agent that serves it. `waiting`: for a person's answer. */
  agent: { handle: string; role: Role; parent: string | null; status: 'working' | 'waiting' | 'online' | 'offline' };
}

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

export interface TopicContext {
  issue: {
    identifier: string | null;
    title: string | null;
    url: string | null;
    routingReason: string | null;
    /** How many prompts from Linear the agent has yet to finish a turn with. */
    behind: number;
  } | null;
  subscriptions: WatchedArtifact[];
}

export interface FoundMessage {
  topic: Topic;
  position: number;
  author: string;
  excerpt: string;
  createdAt: string;
}

/** Names what to read again, and carries no content. A `topic` has that topic's ID, and a `log` its turn's. */
export type Change = `topic/${string}` | `log/${string}` | 'accounts' | 'presence';
