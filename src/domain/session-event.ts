import type { Checked } from './claim-check.js';

export interface LinearIssue {
  id: string;
  identifier: string | null;
  title: string | null;
  url: string | null;
}

/** A `created` or `prompted` webhook. Both bring a prompt, and either can be the first we hear of a session. */
export interface SessionEvent {
  sessionId: string;
  creatorId: string | null;
  issue: LinearIssue | null;
  prompt: {
    /** Made of signed IDs alone, so that a replay under another delivery ID is known. */
    key: string;
    text: string;
    author: string | null;
    writtenAt: string;
  };
}

export interface SessionDelivery {
  sessionId: string;
  event: Checked<SessionEvent>;
}

export interface Placement {
  topicId: string;
  agent: string;
  channel: string;
}

/** What people call the session: the name of its topic, and of its workflows in the Temporal UI. */
export function sessionName({ issue, sessionId }: Pick<SessionEvent, 'issue' | 'sessionId'>): string {
  return issue?.identifier ?? sessionId;
}
