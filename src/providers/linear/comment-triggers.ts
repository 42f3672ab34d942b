// The comment channel: a mention or a label, dressed as a session so that nothing after this can tell them apart.
import { z } from 'zod';
import { outsideText } from '../../platform/fields.js';
import { proseOf } from '../../conversations/mentions.js';
import type { SessionEvent } from '../../domain/session/event.js';
import { time } from '../../platform/shapes.js';
import type { AppUser } from './app-user.js';
import { described, issueText } from './session-events.js';
import { person, sessionIssue } from './session-payload.js';
import { id } from './shapes.js';

export const triggeringComment = z.object({
  id,
  body: outsideText,
  createdAt: time,
  parentId: id.nullish(),
  userId: id.nullish(),
  user: person,
  issue: sessionIssue,
  isArtificialAgentSessionRoot: z.literal(false).nullish(),
});

export const labelledIssue = sessionIssue.extend({ updatedAt: time });

const commentWebhook = z.object({ data: triggeringComment });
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
export function isForApp({ prompt }: SessionEvent, app: AppUser): boolean {
  if (prompt.authorId === app.id) return false;
  return prompt.role === 'delegation' || mentionedNames(prompt.text).includes(app.displayName?.toLowerCase() ?? '');
}

export function mentionInWebhook(body: unknown): SessionEvent | undefined {
  const comment = commentWebhook.safeParse(body).data?.data;
  return comment && mentionedNames(comment.body).length > 0 ? mentionEvent(comment) : undefined;
}

export function labelInWebhook(body: unknown, action: string, label: string): SessionEvent | undefined {
  const { data, actor, updatedFrom } = issueWebhook.safeParse(body).data ?? {};
  const had = action === 'create' ? [] : updatedFrom?.labelIds;
  if (!data || had === undefined) return undefined;
  const wasAdded = data.labels.some(({ id, name }) => name.toLowerCase() === label && !had?.includes(id));
  return wasAdded ? labelEvent(data, actor) : undefined;
}

export function mentionEvent({
  id,
  body,
  createdAt,
  parentId,
  userId,
  user,
  issue,
}: z.output<typeof triggeringComment>): SessionEvent {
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
      author: user?.name ?? null,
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
): SessionEvent {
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
