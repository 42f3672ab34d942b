import type { Notification } from './forge/notification.js';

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

export type InboxItem = { id: string } & (
  { type: 'message'; message: Message } | { type: 'forge'; notification: Notification }
);

/** The link names the topic, so it outlives a hand-off to another channel. */
export function topicUrl(publicUrl: string, topic: Pick<Topic, 'id' | 'channelId'>): string {
  return `${publicUrl}/channels/${topic.channelId}/topics/${topic.id}`;
}
