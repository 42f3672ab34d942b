import { addComment } from './comments.js';
import { changeIssue, commentCreated, type CommentWebhook } from './issue-webhooks.js';
import type { Prompts } from './prompts.js';
import type { Comment, Issue, User } from './records.js';
import { sessionCreated, type SessionWebhook } from './session-webhooks.js';
import { backdate, openSession } from './sessions.js';
import type { Webhook } from './webhook.js';
import { known, type Workspace } from './workspace.js';

export interface MentionWebhook extends SessionWebhook {
  commentWebhook: CommentWebhook;
}

export interface DelegationWebhook extends SessionWebhook {
  /** The issue update that Linear also sends, before or after. */
  issueWebhook: Webhook;
}

/** What people do with the agent. Webhooks are returned unsent; `by` is a person's name. */
export interface SessionActions {
  /**
   * A delegation that opens a session, as an issue's first does. With `by: null` an automation makes it, and the
   * session has no creator. Throws while one of the app's sessions on the issue awaits input.
   */
  delegate: (
    issue: Issue,
    options?: { promptContext?: string | null; by?: string | null; opening?: string; guidance?: string },
  ) => DelegationWebhook;
  /** A delegation of an issue on which the app has a session already. Linear opens none, and sends only the update. */
  delegateAgain: (issue: Issue, options?: { by?: string }) => Webhook;
  /** Queries list this session too, but we get no webhook for it and cannot write to it. */
  delegateToOtherApp: (issue: Issue) => { sessionId: string; issueWebhook: Webhook };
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
  function delegateToApp(issue: Issue, by: User | null): Webhook {
    const ours = [...workspace.sessions.values()].filter(({ appUser }) => appUser === workspace.appUser);
    if (ours.some(({ comment, status }) => comment.issue === issue && status === 'awaitingInput')) {
      throw new Error(`${issue.identifier} cannot be delegated while a session on it awaits input.`);
    }
    return changeIssue(workspace, issue, { delegate: workspace.appUser }, by);
  }

  return {
    delegate({ id }, { promptContext, by, opening, guidance } = {}) {
      const issue = known(workspace.issues, id);
      const creator = by === null ? null : workspace.person(by);
      const issueWebhook = delegateToApp(issue, creator);
      const session = openSession(workspace, { issue, creator, opening: opening ?? `Work on ${issue.identifier}` });
      const rules = guidance
        ? `\n\n<guidance><guidance-rule origin="organization">${guidance}</guidance-rule></guidance>`
        : '';
      const context = promptContext === undefined ? issueContext(issue) + rules : promptContext;
      return { ...sessionCreated(workspace, session, context, guidance), issueWebhook };
    },

    delegateAgain: ({ id }, { by } = {}) => delegateToApp(known(workspace.issues, id), workspace.person(by)),

    delegateToOtherApp({ id }) {
      const issue = known(workspace.issues, id);
      const [appUser, creator] = [workspace.otherApp, workspace.person()];
      const issueWebhook = changeIssue(workspace, issue, { delegate: appUser }, creator);
      const opening = `Work on ${issue.identifier}`;
      return { sessionId: openSession(workspace, { issue, creator, appUser, opening }).id, issueWebhook };
    },

    mention(body, options = {}) {
      const issue = options.issue ? known(workspace.issues, options.issue.id) : null;
      const creator = workspace.person(options.by);
      const mention = addComment(workspace, { body, issue, user: creator });
      const session = openSession(workspace, { issue, creator, mention, opening: body });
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
export function issueContext(issue: Issue): string {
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
