import { addComment } from './comments.js';
import { commentCreated, type CommentWebhook } from './issue-webhooks.js';
import type { Prompts } from './prompts.js';
import type { Comment, Issue, Session } from './records.js';
import { sessionCreated, type SessionWebhook } from './session-webhooks.js';
import { backdate, openSession } from './sessions.js';
import { known, type Workspace } from './workspace.js';

export interface MentionWebhook extends SessionWebhook {
  commentWebhook: CommentWebhook;
}

/** What people do with the agent. Webhooks are returned unsent; `by` is a person's name. */
export interface SessionActions {
  /** Throws while one of the app's sessions on the issue awaits input. */
  delegate: (issue: Issue, options?: { promptContext?: string | null; by?: string }) => SessionWebhook;
  /** Queries list this session too, but we get no webhook for it and cannot write to it. */
  delegateToOtherApp: (issue: Issue) => { sessionId: string };
  /** With no issue, the mention is in a document. */
  mention: (body: string, options?: { issue?: Issue; by?: string }) => MentionWebhook;
  /** Never held, whatever the session is doing. */
  prompt: (sessionId: string, body: string, options?: { by?: string; signal?: 'stop' }) => SessionWebhook;
  /** A prompt that is held while the session is active. Held or not, its webhook goes to the outbox. */
  followUp: (sessionId: string, body: string, options?: { by?: string }) => { activityId: string; queued: boolean };
  /** Makes all that has happened in the session `ms` older. Webhooks already made keep their times. */
  backdateSession: (sessionId: string, ms: number) => void;
  /** Makes a fixture's session ID known, as a session with no issue. */
  adoptSession: (sessionId: string) => void;
}

export function sessionActions(workspace: Workspace, prompts: Prompts): SessionActions {
  function awaitsInput({ status, appUser }: Session): boolean {
    return status === 'awaitingInput' && appUser === workspace.appUser;
  }

  return {
    delegate({ id }, { promptContext, by } = {}) {
      const issue = known(workspace.issues, id);
      if ([...workspace.sessions.values()].some((other) => other.comment.issue === issue && awaitsInput(other))) {
        throw new Error(`${issue.identifier} cannot be delegated while a session on it awaits input.`);
      }
      issue.delegate = workspace.appUser;
      const session = openSession(workspace, { issue, creator: workspace.person(by) });
      return sessionCreated(workspace, session, promptContext === undefined ? issueContext(issue) : promptContext);
    },

    delegateToOtherApp({ id }) {
      const issue = known(workspace.issues, id);
      issue.delegate = workspace.otherApp;
      return { sessionId: openSession(workspace, { issue, creator: workspace.person(), appUser: issue.delegate }).id };
    },

    mention(body, options = {}) {
      const issue = options.issue ? known(workspace.issues, options.issue.id) : null;
      const creator = workspace.person(options.by);
      const mention = addComment(workspace, { body, issue, user: creator });
      const session = openSession(workspace, { issue, creator, mention });
      const context = [...(issue ? [issueContext(issue)] : []), threadContext(mention, workspace.appUser.id)];
      const webhook = sessionCreated(workspace, session, context.join('\n\n'));
      return { ...webhook, commentWebhook: commentCreated(workspace, mention) };
    },

    prompt: (sessionId, body, { by, signal } = {}) =>
      prompts.send(known(workspace.sessions, sessionId), { body, user: workspace.person(by), signal }),

    followUp(sessionId, body, { by } = {}) {
      const entry = prompts.followUp(known(workspace.sessions, sessionId), { body, user: workspace.person(by) });
      return { activityId: entry.activity.id, queued: entry.queued };
    },

    backdateSession(sessionId, ms) {
      backdate(workspace, known(workspace.sessions, sessionId), ms);
      prompts.releaseDue();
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
