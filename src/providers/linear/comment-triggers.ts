// The comment channel: a mention or a label, dressed as a session so that nothing after this can tell them apart.
import { z } from 'zod';
import { proseOf } from '../../platform/shared/mentions.js';
import { outsideText } from '../../platform/fields.js';
import { time } from '../../platform/shapes.js';
import { asTyped } from '../../platform/text.js';
import type { OriginEvent } from '../origin-event.js';
import type { AppUser } from './app-user.js';
import { authorOf, contextOf } from './comment-context.js';
import { described, issueText } from './session-events.js';
import { optionalId, optionalTime, person, sessionIssue } from './session-payload.js';
import { commentContext, dispensable, id } from './shapes.js';

export const triggeringComment = commentContext.extend({
  id,
  body: outsideText,
  createdAt: time,
  parentId: optionalId,
  userId: optionalId,
  user: person,
  issue: sessionIssue,
});

export const labelledIssue = sessionIssue.extend({ updatedAt: time });

const commentWebhook = z.object({
  data: triggeringComment.extend({ createdAt: optionalTime, issue: dispensable(sessionIssue), issueId: optionalId }),
});
const issueWebhook = z.object({
  actor: person,
  data: labelledIssue.extend({ labels: z.array(z.object({ id, name: z.string() })) }),
  updatedFrom: z.object({ labelIds: z.array(z.string()).nullish() }).nullish(),
});

/** Whom a comment addresses, outside quotes and code. Linear writes a mention as @name, or as a profile's URL. */
function mentionedNames(body: string): string[] {
  const mention =
    /(?:(?<![\p{L}\p{N}_@/.+-])@|https:\/\/linear\.app\/[\w-]+\/profiles\/)([\p{L}\p{N}_][\p{L}\p{N}_.-]{0,63})/gu;
  return Array.from(proseOf(body).matchAll(mention), ([, name = '']) => name.replace(/[.-]+$/, '').toLowerCase());
}

/** Ingress may not ask Linear who the app is, so it passes on any comment that mentions anyone. */
export function isForApp({ prompt }: OriginEvent, app: AppUser): boolean {
  if (prompt.authorId === app.id) return false;
  return prompt.role === 'delegation' || mentionedNames(prompt.text).includes(app.displayName?.toLowerCase() ?? '');
}

export function mentionInWebhook(body: unknown, sentAt: string): OriginEvent | undefined {
  const comment = commentWebhook.safeParse(body).data?.data;
  const issue = comment?.issue ?? (comment?.issueId ? { id: comment.issueId } : undefined);
  if (!comment || !issue || mentionedNames(comment.body).length === 0) return undefined;
  return mentionEvent({ ...comment, issue, createdAt: comment.createdAt ?? sentAt });
}

export function labelInWebhook(body: unknown, action: string, label: string): OriginEvent | undefined {
  const { data, actor, updatedFrom } = issueWebhook.safeParse(body).data ?? {};
  const had = action === 'create' ? [] : updatedFrom?.labelIds;
  if (!data || had === undefined) return undefined;
  const wasAdded = data.labels.some(({ id, name }) => asTyped(name) === label && !had?.includes(id));
  return wasAdded ? labelEvent(data, actor) : undefined;
}

export function mentionEvent(comment: z.output<typeof triggeringComment>): OriginEvent {
  const { id, body, createdAt, parentId, userId, user, issue } = comment;
  const authorId = user?.id ?? userId ?? null;
  return {
    sessionId: `comment-${id}`,
    sessionBeganAt: createdAt,
    creatorId: authorId,
    issue: described(issue),
    // Threads are one level deep, so the answer to a reply goes under its parent.
    thread: { commentId: id, rootId: parentId ?? id },
    prompt: {
      key: `comment/${id}`,
      role: 'mention',
      text: body,
      context: contextOf(comment),
      author: authorOf(comment) ?? null,
      authorId,
      commentId: id,
      writtenAt: createdAt,
    },
  };
}

/** The session begins as of the issue that was seen, so a late webhook for any label up to then is known. */
export function labelEvent(
  issue: z.output<typeof labelledIssue>,
  by: z.output<typeof person>,
  addedAt = issue.updatedAt,
): OriginEvent {
  const name = `${issue.id}-${Date.parse(issue.updatedAt)}`;
  const said = {
    text: issueText(issue),
    author: by?.name ?? null,
    authorId: by?.id ?? null,
    writtenAt: addedAt,
  };
  return {
    sessionId: `label-${name}`,
    sessionBeganAt: issue.updatedAt,
    creatorId: said.authorId,
    issue: described(issue),
    thread: {},
    prompt: { key: `label/${name}`, role: 'delegation', commentId: null, ...said },
  };
}
