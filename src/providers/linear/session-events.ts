import { paragraphs } from '../../platform/text.js';
import type { Issue, OriginEvent } from '../origin-event.js';
import { contextOf, isPlaceholder } from './comment-context.js';
import type { AgentSession, SessionCreated, SessionPrompted } from './session-payload.js';

export function createdEvent(payload: SessionCreated, sentAt: string): OriginEvent {
  const session = payload.agentSession;
  const mention = mentionOf(session);
  const guidance = payload.guidance?.flatMap((rule) => rule?.body || []);
  return sessionEvent(session, {
    key: `session/${session.id}`,
    role: mention || session.sourceCommentId || !(session.issue ?? session.issueId) ? 'mention' : 'delegation',
    text: withOpening(withGuidance(payload.promptContext || promptFromParts(payload), guidance), payload),
    ...(guidance && { guidance }),
    author: session.creator?.name ?? null,
    authorId: session.creator?.id ?? session.creatorId ?? null,
    commentId: session.sourceCommentId ?? session.commentId ?? mention?.id ?? null,
    writtenAt: session.createdAt ?? payload.createdAt ?? sentAt,
  });
}

export function promptedEvent(
  { agentSession, agentActivity, createdAt }: SessionPrompted,
  sentAt: string,
): OriginEvent {
  return sessionEvent(agentSession, {
    key: `activity/${agentActivity.id}`,
    role: agentActivity.signal === 'stop' ? 'stop' : 'follow-up',
    text: agentActivity.content?.body ?? '',
    context: agentActivity.content?.title ?? undefined,
    author: agentActivity.user?.name ?? null,
    authorId: agentActivity.user?.id ?? agentActivity.userId ?? null,
    commentId: agentActivity.sourceCommentId ?? null,
    writtenAt: agentActivity.createdAt ?? createdAt ?? sentAt,
    enteredAt: agentActivity.updatedAt ?? undefined,
  });
}

function sessionEvent(session: AgentSession, prompt: OriginEvent['prompt']): OriginEvent {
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
  return comment?.body && !isPlaceholder(comment.body) ? comment : undefined;
}

/** A mention's opening prompt repeats the mention, and a delegation's usually says only "Work on ENG-42". */
function withOpening(text: string, { agentSession, agentActivity }: SessionCreated): string {
  const opening = agentActivity?.content?.body;
  const addsNothing = !opening || mentionOf(agentSession) || /^Work on \S+$/.test(opening) || text.includes(opening);
  return addsNothing ? text : paragraphs(text, opening);
}

/** `promptContext` usually has the guidance, in a tag of its own. */
function withGuidance(text: string, guidance: string[] = []): string {
  const missing = text.includes('</guidance>') ? [] : guidance.filter((rule) => !text.includes(rule));
  return paragraphs(text, ...missing.map((rule) => `Guidance: ${rule}`));
}

/** Linear may send no `promptContext`, and a query never has one. */
function promptFromParts({ agentSession, previousComments }: SessionCreated): string {
  const { issue, comment, sourceComment } = agentSession;
  const earlier = [...(previousComments ?? []), sourceComment].filter(
    (other) => !other?.id || other.id !== comment?.id,
  );
  const parts = [
    issueText(issue ?? {}),
    ...earlier.map((other) => other?.body && `Earlier comment: ${other.body}`),
    contextOf({ quotedText: comment?.quotedText }),
    mentionOf(agentSession) && `Comment: ${comment?.body}`,
  ];
  return paragraphs(...parts) || 'A session was started in Linear, with no text.';
}

export function issueText({ identifier, title, description }: Partial<NonNullable<AgentSession['issue']>>): string {
  return paragraphs([identifier, title].filter(Boolean).join(': '), description);
}

export function described({ id, identifier = null, title = null, url = null }: Partial<Issue> & { id: string }): Issue {
  return { id, identifier, title, url };
}
