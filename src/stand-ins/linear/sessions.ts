import { randomUUID } from 'node:crypto';
import { addComment } from './comments.js';
import type { Comment, Issue, Session, User } from './records.js';
import { displayName, shifted, type Workspace } from './workspace.js';

const STALE_AFTER_MS = 30 * 60_000;

interface NewSession {
  id?: string;
  issue: Issue | null;
  creator: User;
  /** Our app when absent. */
  appUser?: User;
  /** The comment that named the app. Without one, the thread hangs from a placeholder. */
  mention?: Comment;
}

export function openSession(workspace: Workspace, fields: NewSession): Session {
  const { id = randomUUID(), issue, creator, appUser = workspace.appUser, mention } = fields;
  const session: Session = {
    id,
    status: 'pending',
    appUser,
    creator,
    comment: mention ?? addPlaceholder(workspace, issue, appUser),
    timeline: [],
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
  const waitingOnAgent = ['pending', 'active', 'stopping'].includes(session.status);
  return waitingOnAgent && Date.now() - Date.parse(session.updatedAt) > STALE_AFTER_MS ? 'stale' : session.status;
}

/** Moves the session, its activities and its thread into the past. */
export function backdate(workspace: Workspace, session: Session, ms: number): void {
  const thread = [...workspace.comments.values()].filter((comment) => (comment.parent ?? comment) === session.comment);
  for (const record of [session, ...session.timeline, ...thread]) {
    record.createdAt = shifted(record.createdAt, -ms);
    record.updatedAt = shifted(record.updatedAt, -ms);
  }
  for (const entry of session.timeline) entry.sentAt &&= shifted(entry.sentAt, -ms);
}

function addPlaceholder(workspace: Workspace, issue: Issue | null, appUser: User): Comment {
  const body = `This thread is for an agent session with ${displayName(appUser)}.`;
  return addComment(workspace, { body, issue, user: null, isArtificialAgentSessionRoot: true });
}
