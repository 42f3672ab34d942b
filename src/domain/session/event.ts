import type { Checked } from '../../platform/postgres/claim-check.js';

export interface LinearIssue {
  id: string;
  identifier: string | null;
  title: string | null;
  url: string | null;
}

/** Where a prompt that came by comment or label is acknowledged and answered. A label has neither ID. */
export interface Thread {
  commentId?: string;
  rootId?: string;
}

/** A person's prompt or stop, by any channel. It can be the first that we hear of its session. */
export interface SessionEvent {
  sessionId: string;
  sessionBeganAt: string;
  creatorId: string | null;
  issue: LinearIssue | null;
  thread?: Thread;
  prompt: {
    /** Made of signed IDs alone, so that a replay under another delivery ID is known. */
    key: string;
    role: 'delegation' | 'mention' | 'follow-up' | 'stop';
    text: string;
    author: string | null;
    authorId: string | null;
    /** The comment that it was written in, by which the other channel knows it. */
    commentId: string | null;
    writtenAt: string;
    /** When it entered the session, which is later if Linear held it back. */
    enteredAt?: string;
  };
}

export interface SessionDelivery {
  sessionId: string;
  event: Checked<SessionEvent>;
  isStop?: boolean;
}

export interface Placement {
  topicId: string;
  agent: string;
  channel: string;
}

export interface Undelegation {
  issue: LinearIssue;
  /** The notification's ID. */
  key: string;
  at: string;
}

/** How an operator has set up the Linear side. */
export interface LinearBehaviour {
  status: 'status' | 'link';
  triggers: ('sessions' | 'comments')[];
  /** In lower case. */
  triggerLabel: string | undefined;
}

/** What people call the session: the name of its topic, and of its workflows in the Temporal UI. */
export function sessionName({ issue, sessionId }: Pick<SessionEvent, 'issue' | 'sessionId'>): string {
  return issue?.identifier ?? sessionId;
}
