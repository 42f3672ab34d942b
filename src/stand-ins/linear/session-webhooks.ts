import { commentCreated, type CommentWebhook } from './issue-webhooks.js';
import type { Entry, Session } from './records.js';
import { commentReference, issueReference, newWebhook, type Webhook } from './webhook.js';
import { WORKSPACE_URL, type Workspace } from './workspace.js';

export interface SessionWebhook extends Webhook {
  sessionId: string;
  /** The Comment event that Linear also sends for a mention or a prompt. A delegation or a stop has none. */
  commentWebhook?: CommentWebhook;
}

export function sessionCreated(
  workspace: Workspace,
  session: Session,
  promptContext: string | null,
  guidance?: string,
): SessionWebhook {
  const previousComments = session.comment.isArtificialAgentSessionRoot ? null : [commentReference(session.comment)];
  const agentActivity = session.opening && promptPayload(session, session.opening);
  return sessionEvent(workspace, session, {
    action: 'created',
    previousComments,
    guidance: guidance ? [{ body: guidance, origin: { type: 'Organization' } }] : null,
    promptContext,
    agentActivity,
  });
}

export function sessionPrompted(workspace: Workspace, session: Session, prompt: Entry): SessionWebhook {
  const { sourceComment, updatedAt } = prompt;
  const agentActivity = promptPayload(session, prompt);
  const webhook = sessionEvent(workspace, session, { action: 'prompted', createdAt: updatedAt, agentActivity });
  return sourceComment ? { ...webhook, commentWebhook: commentCreated(workspace, sourceComment) } : webhook;
}

function promptPayload(session: Session, prompt: Entry): Record<string, unknown> {
  const { activity, user, sourceComment, createdAt, updatedAt, queued, sentAt } = prompt;
  return {
    ...activity,
    createdAt,
    updatedAt,
    agentSessionId: session.id,
    sourceCommentId: sourceComment?.id ?? null,
    userId: user.id,
    ephemeral: false,
    queued,
    sentAt,
    ...nulls('archivedAt', 'sourceMetadata', 'executionSkippedReason', 'pushSummary', 'signalMetadata'),
    user,
  };
}

function sessionEvent(workspace: Workspace, session: Session, fields: Record<string, unknown>): SessionWebhook {
  const { id, comment, creator } = session;
  const { issue } = comment;
  const mentioned = { type: 'comment', agentSessionMetadata: { sourceCommentId: comment.id } };
  const agentSession = {
    id,
    createdAt: session.createdAt,
    updatedAt: session.updatedAt,
    creatorId: creator?.id ?? null,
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

function nulls(...keys: string[]): Record<string, null> {
  return Object.fromEntries(keys.map((key) => [key, null]));
}
