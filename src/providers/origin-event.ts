import type { Checked } from '../platform/postgres/claim-check.js';
import type { FoundIn } from './file-host.js';
import type { ForgeEvent } from './forge-event.js';
import { type Provider, trackerProvider } from './provider.js';

/** What work is asked for on. At the code host, it can be a pull request. */
export interface Issue {
  id: string;
  identifier: string | null;
  title: string | null;
  url: string | null;
  /** The tracker, if left out. */
  provider?: Provider;
}

/** Where a prompt that came by comment or label is acknowledged and answered. A label has neither ID. */
export interface Thread {
  commentId?: string;
  rootId?: string;
  /** For a provider that finds a thread by name. */
  on?: { repo: string; number: number; isPullRequest: boolean };
  /** Anyone can read what is said there. */
  isPublic?: boolean;
}

/** An open pull request, as an agent that is asked to work on it needs to know it. */
export interface VisitedPullRequest {
  number: number;
  base: string;
  /** The branch that the agent adds commits to. Null if it may only read. */
  branch: string | null;
  isFromFork: boolean;
}

/**
 * A person's prompt or stop. It can be the first that we hear of its origin.
 * Workflow histories hold these, so no field can be renamed, and a new one must be optional.
 */
export interface OriginEvent {
  /** The tracker, if left out. */
  provider?: Provider;
  /** The origin's ID, whether it is a session or a thread. */
  sessionId: string;
  sessionBeganAt: string;
  creatorId: string | null;
  issue: Issue | null;
  thread?: Thread;
  /** For an origin at the code host. Its rule routes the work, and the work is done there. */
  repository?: { id: string; name: string; pullRequest?: VisitedPullRequest };
  prompt: {
    /** Made of signed IDs alone, so that a replay under another delivery ID is known. */
    key: string;
    role: 'delegation' | 'mention' | 'follow-up' | 'stop';
    text: string;
    /** What the text refers to, such as the comment that it replies to. It is no part of an answer to an ask. */
    context?: string;
    /** The provider's standing advice to agents, which the text holds too. Left out if the event does not say. */
    guidance?: string[];
    /** Where each file that it links to was found, for a provider that needs to be told. */
    filesFoundIn?: Record<string, FoundIn>;
    /** What is reacted to, for a provider whose one origin has many prompts. */
    nodeId?: string;
    author: string | null;
    authorId: string | null;
    /** The comment that it was written in, by which the other channel knows it. */
    commentId: string | null;
    writtenAt: string;
    /** When it entered the session, which is later if the provider held it back. */
    enteredAt?: string;
  };
}

export interface OriginDelivery {
  provider?: Provider;
  sessionId: string;
  event: Checked<OriginEvent>;
  isStop?: boolean;
}

/** A comment or a label at the code host. It may ask for work, and it is news to subscribers either way. */
export interface ThreadDelivery {
  prompt: OriginDelivery;
  change: Checked<ForgeEvent>;
}

export interface Placement {
  topicId: string;
  agent: string;
  channel: string;
  messageId: string;
}

/** An issue is taken away from the app: un-delegated, or no longer to be done at all. */
export interface Undelegation {
  issue: Issue;
  /** The notification's ID, or the issue's with the time. */
  key: string;
  at: string;
  /** Un-delegated, if left out. */
  reason?: 'cancelled' | 'marked a duplicate' | 'removed';
  /** An issue update names the former delegate, who may be another app. */
  fromDelegateId?: string;
}

/** An issue got a delegate, who may be another app. The tracker may or may not have opened a session for it. */
export interface Delegation {
  issue: Issue;
  delegateId: string;
  /** Null if no person did it. */
  by: { id: string; name: string | null } | null;
  at: string;
}

/** What people call the origin: the name of its topic, and of its workflows in the Temporal UI. */
export function originName({ issue, sessionId }: Pick<OriginEvent, 'issue' | 'sessionId'>): string {
  return issue?.identifier ?? sessionId;
}

export function providerOf({ provider = trackerProvider }: { provider?: Provider }): Provider {
  return provider;
}

export function issueName({ identifier, id }: Issue): string {
  return identifier ?? id;
}
