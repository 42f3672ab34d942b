import type { Account } from '../accounts/account.js';
import type { Ask } from './ask.js';
import type { Notification } from '../subscriptions/notification.js';

export interface Topic {
  id: string;
  name: string;
  channelId: string;
}

export interface Message {
  author: string;
  text: string;
  /** The person who wrote bridged text. */
  onBehalfOf?: string;
}

export interface PostedMessage extends Message {
  id: string;
  /** Rises within a topic. */
  position: number;
  authorKind: Account['kind'];
  createdAt: string;
  ask?: Ask;
}

export interface TopicSummary extends Topic {
  channel: string;
  agent: string;
  /** Of its Linear issue, or else of what it is subscribed to. */
  title: string | null;
  /** Why its work waits for a person, if it does. */
  held: 'stopped' | 'cap' | null;
  working: boolean;
  /** An ask in it waits for a person. */
  asking: boolean;
  /** For the caller: how many messages, up to 100, and the position of the first. */
  unread: { count: number; from: number | null };
  inbox: { pending: number; parked: number };
  /** When an agent last asked for the MCP tools in this conversation. */
  toolsListedAt: string | null;
  lastPosition: number;
  updatedAt: string;
}

export type ItemState = 'pending' | 'leased' | 'done' | 'parked' | 'handed_off' | 'dropped';

export type InboxItem = { id: string } & (
  { type: 'message'; message: Message } | { type: 'forge'; notification: Notification }
);

/** The link names the topic, so it outlives a hand-off to another channel. */
export function topicUrl(publicUrl: string, topic: Pick<Topic, 'id' | 'channelId'>): string {
  return `${publicUrl}/channels/${topic.channelId}/topics/${topic.id}`;
}
