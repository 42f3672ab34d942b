import { randomUUID } from 'node:crypto';
import { addComment } from './comments.js';
import type { Comment, Entry, Issue, Session, User } from './records.js';
import { displayName, shifted, type Workspace } from './workspace.js';

const STALE_AFTER_MS = 30 * 60_000;

interface NewSession {
  id?: string;
  issue: Issue | null;
  creator: User | null;
  /** Our app when absent. */
  appUser?: User;
  /** The comment that named the app. Without one, the thread hangs from a placeholder. */
  mention?: Comment;
  /** The text of its opening prompt, if it has one. */
  opening?: string;
}

export function openSession(workspace: Workspace, fields: NewSession): Session {
  const { id = randomUUID(), issue, creator, appUser = workspace.appUser, mention, opening } = fields;
  const session: Session = {
    id,
    status: 'pending',
    appUser,
    creator,
    comment: mention ?? addPlaceholder(workspace, issue, appUser),
    opening: null,
    timeline: [],
    externalUrls: [],
    plan: null,
    ...workspace.stamps(),
  };
  if (opening !== undefined) {
    const activity = { id: randomUUID(), content: { type: 'prompt', body: opening }, signal: null };
    const entry = { activity, user: creator ?? appUser, sourceComment: session.comment, queued: false, sentAt: null };
    session.opening = { ...entry, ...workspace.stamps() };
  }
  workspace.sessions.set(id, session);
  return session;
}

export function replyInThread(workspace: Workspace, session: Session, user: User, body: string): Comment {
  return addComment(workspace, { body, user, issue: session.comment.issue, parent: session.comment });
}

export function entriesOf({ opening, timeline }: Session): Entry[] {
  return opening ? [opening, ...timeline] : timeline;
}

export function currentStatus(session: Session): string {
  const waitingOnAgent = ['pending', 'active', 'stopping'].includes(session.status);
  const entered = session.timeline.filter(({ queued }) => !queued);
  const lastAt = Math.max(...[session, ...entered].map(({ updatedAt }) => Date.parse(updatedAt)));
  return waitingOnAgent && Date.now() - lastAt > STALE_AFTER_MS ? 'stale' : session.status;
}

/** Moves the session, its activities, its thread and the delegation that began it into the past. */
export function backdate(workspace: Workspace, session: Session, ms: number): void {
  const thread = [...workspace.comments.values()].filter((comment) => (comment.parent ?? comment) === session.comment);
  const history = session.comment.isArtificialAgentSessionRoot ? (session.comment.issue?.history ?? []) : [];
  const delegations = history.filter(({ toDelegate, createdAt }) => toDelegate && createdAt < session.createdAt);
  for (const record of [...delegations, session, ...entriesOf(session), ...thread]) {
    record.createdAt = shifted(record.createdAt, -ms);
    record.updatedAt = shifted(record.updatedAt, -ms);
  }
  for (const entry of session.timeline) entry.sentAt &&= shifted(entry.sentAt, -ms);
}

function addPlaceholder(workspace: Workspace, issue: Issue | null, appUser: User): Comment {
  const body = `This thread is for an agent session with ${displayName(appUser)}.`;
  return addComment(workspace, { body, issue, user: null, isArtificialAgentSessionRoot: true });
}
