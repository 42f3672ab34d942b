import { randomUUID } from 'node:crypto';
import { addComment } from './comments.js';
import type { Comment, Issue, Session, User } from './records.js';
import type { Workspace } from './workspace.js';

const STALE_AFTER_MS = 30 * 60_000;

interface NewSession {
  id?: string;
  issue: Issue | null;
  creator: User;
  /** The comment that named the app. Without one, the thread hangs from a placeholder. */
  mention?: Comment;
}

export function openSession(workspace: Workspace, { id = randomUUID(), issue, creator, mention }: NewSession): Session {
  const session: Session = {
    id,
    status: 'pending',
    creator,
    comment: mention ?? addPlaceholder(workspace, issue),
    activities: [],
    externalUrls: [],
    plan: null,
    ...workspace.stamps(),
  };
  workspace.sessions.set(id, session);
  return session;
}

export function replyInThread(workspace: Workspace, session: Session, user: User, body: string): Comment {
  return addComment(workspace, { body, user, issue: session.comment.issue, parent: session.comment });
}

export function currentStatus(session: Session): string {
  const waitingOnAgent = session.status === 'pending' || session.status === 'active';
  return waitingOnAgent && Date.now() - Date.parse(session.updatedAt) > STALE_AFTER_MS ? 'stale' : session.status;
}

function addPlaceholder(workspace: Workspace, issue: Issue | null): Comment {
  const body = 'This thread is for an agent session with acmebot.';
  return addComment(workspace, { body, issue, user: null, isArtificialAgentSessionRoot: true });
}
