import type { LinearIssue, SessionEvent } from '../../domain/session/event.js';
import type { AgentSession, SessionCreated, SessionPrompted } from './session-payload.js';

/** Linear's own words at the root of a delegation's thread. A session's webhook has no flag for them. */
const placeholder = /^This thread is for an agent session with .+\.$/;

export function createdEvent(payload: SessionCreated, sentAt: string): SessionEvent {
  const session = payload.agentSession;
  const mention = mentionOf(session);
  return sessionEvent(session, {
    key: `session/${session.id}`,
    role: mention || session.sourceCommentId || !(session.issue ?? session.issueId) ? 'mention' : 'delegation',
    text: payload.promptContext || promptFromParts(payload),
    author: session.creator?.name ?? null,
    authorId: session.creator?.id ?? session.creatorId ?? null,
    commentId: session.sourceCommentId ?? session.commentId ?? mention?.id ?? null,
    writtenAt: session.createdAt ?? payload.createdAt ?? sentAt,
  });
}

export function promptedEvent(
  { agentSession, agentActivity, createdAt }: SessionPrompted,
  sentAt: string,
): SessionEvent {
  return sessionEvent(agentSession, {
    key: `activity/${agentActivity.id}`,
    role: agentActivity.signal === 'stop' ? 'stop' : 'follow-up',
    text: agentActivity.content?.body ?? '',
    author: agentActivity.user?.name ?? null,
    authorId: agentActivity.user?.id ?? agentActivity.userId ?? null,
    commentId: agentActivity.sourceCommentId ?? null,
    writtenAt: agentActivity.createdAt ?? createdAt ?? sentAt,
    enteredAt: agentActivity.updatedAt ?? undefined,
  });
}

function sessionEvent(session: AgentSession, prompt: SessionEvent['prompt']): SessionEvent {
  const issueId = session.issue?.id ?? session.issueId;
  return {
    sessionId: session.id,
    sessionBeganAt: session.createdAt ?? prompt.writtenAt,
    creatorId: session.creator?.id ?? session.creatorId ?? null,
    issue: issueId ? described({ ...session.issue, id: issueId }) : null,
    prompt,
  };
}

function mentionOf({ comment }: AgentSession): AgentSession['comment'] {
  return comment?.body && !placeholder.test(comment.body) ? comment : undefined;
}

/** Linear may send no `promptContext`, and a query never has one. */
function promptFromParts({ agentSession, guidance, previousComments }: SessionCreated): string {
  const { issue, comment } = agentSession;
  const earlier = (previousComments ?? []).filter(({ id }) => !id || id !== comment?.id);
  const parts = [
    issueText(issue ?? {}),
    ...earlier.map(({ body }) => body && `Earlier comment: ${body}`),
    mentionOf(agentSession) && `Comment: ${comment?.body}`,
    ...(guidance ?? []).map(({ body }) => body && `Guidance: ${body}`),
  ];
  return parts.filter(Boolean).join('\n\n') || 'A session was started in Linear, with no text.';
}

export function issueText({ identifier, title, description }: Partial<NonNullable<AgentSession['issue']>>): string {
  return [[identifier, title].filter(Boolean).join(': '), description].filter(Boolean).join('\n\n');
}

export function described({
  id,
  identifier = null,
  title = null,
  url = null,
}: Partial<LinearIssue> & { id: string }): LinearIssue {
  return { id, identifier, title, url };
}
