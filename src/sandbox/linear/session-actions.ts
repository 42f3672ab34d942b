import { addComment } from './comments.js';
import type { Comment, Issue } from './records.js';
import { sessionCreated, sessionPrompted, type SessionWebhook } from './session-webhooks.js';
import { openSession, replyInThread } from './sessions.js';
import { known, type Workspace } from './workspace.js';

/** What people do with the agent. Each returns its webhook unsent; `by` is a person's name. */
export interface SessionActions {
  delegate: (issue: Issue, options?: { promptContext?: string | null; by?: string }) => SessionWebhook;
  /** With no issue, the mention is in a document. */
  mention: (body: string, options?: { issue?: Issue; by?: string }) => SessionWebhook;
  prompt: (sessionId: string, body: string, options?: { by?: string; signal?: 'stop' }) => SessionWebhook;
  /** Makes a fixture's session ID known, as a session with no issue. */
  adoptSession: (sessionId: string) => void;
}

export function sessionActions(workspace: Workspace): SessionActions {
  return {
    delegate({ id }, { promptContext, by } = {}) {
      const issue = known(workspace.issues, id);
      const session = openSession(workspace, { issue, creator: workspace.person(by) });
      return sessionCreated(workspace, session, promptContext === undefined ? issueContext(issue) : promptContext);
    },

    mention(body, options = {}) {
      const issue = options.issue ? known(workspace.issues, options.issue.id) : null;
      const creator = workspace.person(options.by);
      const mention = addComment(workspace, { body, issue, user: creator });
      const session = openSession(workspace, { issue, creator, mention });
      const context = [...(issue ? [issueContext(issue)] : []), threadContext(mention, workspace.appUser.id)];
      return sessionCreated(workspace, session, context.join('\n\n'));
    },

    prompt(sessionId, body, { by, signal } = {}) {
      const session = known(workspace.sessions, sessionId);
      const user = workspace.person(by);
      const sourceCommentId = signal ? null : replyInThread(workspace, session, user, body).id;
      session.status = signal ? 'stopping' : 'pending';
      session.updatedAt = workspace.tick();
      return sessionPrompted(workspace, session, { body, user, signal: signal ?? null, sourceCommentId });
    },

    adoptSession(id) {
      if (!workspace.sessions.has(id)) openSession(workspace, { id, issue: null, creator: workspace.person() });
    },
  };
}

// Nothing is escaped and `notify` has no value: Linear's context only looks like XML.
function issueContext(issue: Issue): string {
  return [
    `<issue identifier="${issue.identifier}">`,
    `<title>${issue.title}</title>`,
    ...(issue.description ? [`<description>${issue.description}</description>`] : []),
    `<team name="${issue.team.name}"/>`,
    ...issue.labels.map((label) => `<label>${label.name}</label>`),
    ...(issue.project ? [`<project name="${issue.project.name}"/>`] : []),
    '</issue>',
  ].join('\n');
}

function threadContext({ id, user, createdAt, body }: Comment, appUserId: string): string {
  const text = body.replaceAll('@acmebot', `<user id="${appUserId}" notify>acmebot</user>`);
  const comment = `<comment author="${user?.name}" created-at="${createdAt}">${text}</comment>`;
  return `<primary-directive-thread comment-id="${id}">${comment}</primary-directive-thread>`;
}
