import type { EventEmitter } from 'node:events';
import type { MutationContext } from './call.js';
import { conflict, found, validated } from './errors.js';
import { commentCreated } from './issue-webhooks.js';
import { findIssue } from './issues.js';
import { activityInput, sessionUpdateInput } from './mutation-inputs.js';
import type { LinearEvents, Outbox } from './outbox.js';
import type { Prompts } from './prompts.js';
import type { Session } from './records.js';
import { issueContext } from './session-actions.js';
import { sessionCreated } from './session-webhooks.js';
import { openSession, replyInThread } from './sessions.js';
import { activityView, sessionView } from './views.js';
import type { Workspace } from './workspace.js';

// The newest activity decides, so a late thought reopens a finished session.
const STATUS_AFTER = {
  thought: 'active',
  action: 'active',
  elicitation: 'awaitingInput',
  response: 'complete',
  error: 'error',
};

/** Resolvers for the mutations of agent sessions. */
export function sessionMutations(
  workspace: Workspace,
  { events, outbox, prompts }: { events: EventEmitter<LinearEvents>; outbox: Outbox; prompts: Prompts },
): object {
  const activityIds = new Set<string>();
  const user = workspace.appUser;

  function ownSession(id: string): Session {
    const session = workspace.sessions.get(id);
    return found('AgentSession', session?.appUser === user ? session : undefined);
  }

  return {
    agentActivityCreate(args: { input: unknown }, { unsuccessful }: MutationContext) {
      const { agentSessionId, ...activity } = validated(activityInput, args.input);
      const session = ownSession(agentSessionId);
      const entry = { activity, user, sourceComment: null, queued: false, sentAt: null, ...workspace.stamps() };
      const agentActivity = activityView(workspace, session, entry);
      if (unsuccessful) return { ...workspace.outcome(false), agentActivity };
      if (activityIds.has(activity.id)) throw conflict('AgentActivity', activity.id);

      const { content } = activity;
      activityIds.add(activity.id);
      session.timeline.push(entry);
      session.status = STATUS_AFTER[content.type];
      session.updatedAt = entry.createdAt;
      const reply = content.type === 'response' && replyInThread(workspace, session, user, content.body);
      events.emit('activity', session.id, activity);
      if (reply) outbox.add(commentCreated(workspace, reply));
      prompts.releaseDue();
      return { ...workspace.outcome(true), agentActivity };
    },

    // It takes no ID of the caller's, so a repeat opens a second session.
    agentSessionCreateOnIssue(args: { input: { issueId: string } }, { unsuccessful }: MutationContext) {
      const issue = found('Issue', findIssue(workspace, args.input.issueId));
      const session = openSession(workspace, { issue, creator: null });
      if (unsuccessful) {
        workspace.sessions.delete(session.id);
        workspace.comments.delete(session.comment.id);
      } else outbox.add(sessionCreated(workspace, session, issueContext(issue)));
      return { ...workspace.outcome(!unsuccessful), agentSession: sessionView(workspace, session) };
    },

    agentSessionUpdate(args: { id: string; input: unknown }, { unsuccessful }: MutationContext) {
      const { externalUrls, addedExternalUrls, plan } = validated(sessionUpdateInput, args.input);
      const session = ownSession(args.id);
      const agentSession = (): object => sessionView(workspace, session);
      if (unsuccessful) return { ...workspace.outcome(false), agentSession };

      const kept = externalUrls ? [] : session.externalUrls;
      const given = externalUrls ?? addedExternalUrls ?? [];
      session.externalUrls = [...new Map([...kept, ...given].map((link) => [link.url, link])).values()];
      session.plan = plan ?? session.plan;
      for (const link of given) events.emit('externalUrl', session.id, link);
      return { ...workspace.outcome(true), agentSession };
    },
  };
}
