import type { SessionEvent } from '../domain/session-event.js';
import type { AgentSession, SessionCreated, SessionPrompted } from './session-payload.js';

export function createdEvent(payload: SessionCreated, sentAt: string): SessionEvent {
  const session = payload.agentSession;
  return sessionEvent(session, {
    key: `session/${session.id}`,
    text: payload.promptContext || promptFromParts(payload),
    author: session.creator?.name ?? null,
    writtenAt: session.createdAt ?? payload.createdAt ?? sentAt,
  });
}

export function promptedEvent(
  { agentSession, agentActivity, createdAt }: SessionPrompted,
  sentAt: string,
): SessionEvent {
  return sessionEvent(agentSession, {
    key: `activity/${agentActivity.id}`,
    text: agentActivity.content.body,
    author: agentActivity.user?.name ?? null,
    writtenAt: agentActivity.createdAt ?? createdAt ?? sentAt,
  });
}

function sessionEvent(session: AgentSession, prompt: SessionEvent['prompt']): SessionEvent {
  const { identifier = null, title = null, url = null } = session.issue ?? {};
  const issueId = session.issue?.id ?? session.issueId;
  return {
    sessionId: session.id,
    creatorId: session.creator?.id ?? session.creatorId ?? null,
    issue: issueId ? { id: issueId, identifier, title, url } : null,
    prompt,
  };
}

/** Linear's own words at the root of a delegation's thread. A session's webhook has no flag for them. */
const placeholder = /^This thread is for an agent session with .+\.$/;

/** Linear may send no `promptContext`. */
function promptFromParts({ agentSession: { issue, comment }, guidance, previousComments }: SessionCreated): string {
  const earlier = (previousComments ?? []).filter(({ id }) => !id || id !== comment?.id);
  const parts = [
    [issue?.identifier, issue?.title].filter(Boolean).join(': '),
    issue?.description,
    ...earlier.map(({ body }) => body && `Earlier comment: ${body}`),
    comment?.body && !placeholder.test(comment.body) && `Comment: ${comment.body}`,
    ...(guidance ?? []).map(({ body }) => body && `Guidance: ${body}`),
  ];
  return parts.filter(Boolean).join('\n\n') || 'A session was started in Linear, with no text.';
}
