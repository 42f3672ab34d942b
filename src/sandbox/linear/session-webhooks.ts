import { randomUUID } from 'node:crypto';
import type { Comment, Session, User } from './records.js';
import { issueReference, newWebhook, type Webhook } from './webhook.js';
import { WORKSPACE_URL, type Workspace } from './workspace.js';

export interface SessionWebhook extends Webhook {
  sessionId: string;
}

export interface Prompt {
  body: string;
  user: User;
  signal: 'stop' | null;
  sourceCommentId: string | null;
}

export function sessionCreated(workspace: Workspace, session: Session, promptContext: string | null): SessionWebhook {
  const previousComments = session.comment.isArtificialAgentSessionRoot ? null : [commentReference(session.comment)];
  return sessionEvent(workspace, session, { action: 'created', previousComments, guidance: null, promptContext });
}

export function sessionPrompted(workspace: Workspace, session: Session, prompt: Prompt): SessionWebhook {
  const agentActivity = {
    id: randomUUID(),
    createdAt: session.updatedAt,
    updatedAt: session.updatedAt,
    agentSessionId: session.id,
    sourceCommentId: prompt.sourceCommentId,
    userId: prompt.user.id,
    signal: prompt.signal,
    ephemeral: false,
    queued: false,
    ...nulls('archivedAt', 'sourceMetadata', 'executionSkippedReason', 'pushSummary', 'sentAt', 'signalMetadata'),
    content: { type: 'prompt', body: prompt.body },
    user: prompt.user,
  };
  return sessionEvent(workspace, session, { action: 'prompted', agentActivity });
}

function sessionEvent(workspace: Workspace, session: Session, fields: Record<string, unknown>): SessionWebhook {
  const { id, comment, creator } = session;
  const { issue } = comment;
  const mentioned = { type: 'comment', agentSessionMetadata: { sourceCommentId: comment.id } };
  const agentSession = {
    id,
    createdAt: session.createdAt,
    updatedAt: session.updatedAt,
    creatorId: creator.id,
    appUserId: workspace.appUser.id,
    commentId: comment.id,
    issueId: issue?.id ?? null,
    slugId: id.slice(-12),
    status: session.status,
    sourceMetadata: comment.isArtificialAgentSessionRoot ? null : mentioned,
    plan: session.plan,
    context: [],
    url: issue && `${WORKSPACE_URL}/agent-session/${id}`,
    externalUrls: session.externalUrls,
    organizationId: workspace.organizationId,
    ...nulls('archivedAt', 'sourceCommentId', 'pullRequestId', 'startedAt', 'endedAt', 'dismissedAt'),
    ...nulls('dismissedById', 'externalLink', 'summary', 'modelSelection', 'workspaceDiff'),
    creator,
    comment: commentReference(comment),
    ...(issue && { issue: { ...issueReference(issue), description: issue.description } }),
  };
  const webhook = newWebhook(workspace, {
    type: 'AgentSessionEvent',
    createdAt: session.updatedAt,
    oauthClientId: workspace.oauthClientId,
    appUserId: workspace.appUser.id,
    agentSession,
    ...fields,
  });
  return { ...webhook, sessionId: id };
}

function commentReference({ id, body, user, issue }: Comment): Record<string, unknown> {
  // Documents are not modelled, so a comment on one lends it its own ID.
  return { id, body, ...(user && { userId: user.id }), ...(issue ? { issueId: issue.id } : { documentContentId: id }) };
}

function nulls(...keys: string[]): Record<string, null> {
  return Object.fromEntries(keys.map((key) => [key, null]));
}
