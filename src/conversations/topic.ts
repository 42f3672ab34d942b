import type { Account } from '../accounts/account.js';
import type { Waiting } from '../status/waiting.js';
import type { Ask } from './ask.js';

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
  /** It answers an ask, so it goes to the agent that asked and its mentions call nobody. */
  isAnswer?: true;
}

/** A message that the caller posted. */
export interface Said {
  id: string;
  topicId: string;
  text: string;
}

/** What agents have reported. Null is unknown, never zero. */
export interface Usage {
  costUsd: number | null;
  /** Those that were not read from a cache. */
  inputTokens: number | null;
  outputTokens: number | null;
  cachedTokens: number | null;
}

export interface TopicWork {
  repos: string[];
  /** Null while nobody has chosen. */
  reposReason: string | null;
  profile: string | null;
  profileReason: string | null;
}

/** What is left out stays as it is. Each reason is a sentence that says who chose. */
export interface WorkChoice {
  repos?: { value: string[]; reason: string };
  profile?: { value: string | null; reason: string };
}

export interface TopicSummary extends Topic, TopicWork {
  channel: string;
  agent: string;
  /** Of its issue, or else of what it is subscribed to. */
  title: string | null;
  /** The name of the runner that has its agent's files, if it gave one. */
  runner: string | null;
  /** Why its work waits for a person, if it does. */
  held: 'stopped' | 'cap' | null;
  /** What holds its agent's work here, if anything does. */
  waiting: Waiting | null;
  usage: Usage;
  /** If there are any, its cost is only a lower bound. */
  turnsWithoutCost: number;
  hasOwnBudget: boolean;
  /** Its own budget, or else its agent's for a topic. */
  budgetUsd: number | null;
  working: boolean;
  /** Its open turn takes people's messages as they come. */
  steerable: boolean;
  /** People's messages that wait for an open turn to end. */
  queuedMessageIds: string[];
  /** People's messages that a stop dropped, or an admin discarded, before an agent took them up. */
  droppedMessageIds: string[];
  /** The agents that have a turn open here. */
  workingAgents: string[];
  /** The agents that have work here which no turn holds. */
  awaitedAgents: string[];
  /** An ask in it waits for a person. */
  asking: boolean;
  /** Its agent has left a question, which a person's message can close. */
  hasClosableAsk: boolean;
  /** For the caller: how many messages, up to 100, and the position of the first. */
  unread: { count: number; from: number | null };
  inbox: { pending: number; parked: number };
  /** When an agent last asked for the MCP tools in this conversation. */
  toolsListedAt: string | null;
  lastPosition: number;
  updatedAt: string;
}

export type ItemState = 'pending' | 'leased' | 'done' | 'parked' | 'handed_off' | 'dropped';

/** The link names the topic, so it outlives a hand-off to another channel. */
export function topicUrl(publicUrl: string, topic: Pick<Topic, 'id' | 'channelId'>): string {
  return `${publicUrl}/channels/${topic.channelId}/topics/${topic.id}`;
}

export interface FoundMessage {
  topic: Topic;
  position: number;
  author: string;
  excerpt: string;
  createdAt: string;
}
