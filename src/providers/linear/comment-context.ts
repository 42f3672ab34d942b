// What a comment holds besides its body, in words for an agent.
import { unstamp } from '../stamp.js';
import type { CommentContext } from './shapes.js';

export const commentContextFields =
  'user { id name } botActor { name userDisplayName } externalUser { id name } quotedText parent { id body }';

/** Linear's own words at the root of a delegation's thread. Its schema has no flag for them. */
export function isPlaceholder(body: string): boolean {
  return /^This thread is for an agent session with .+\.$/.test(body);
}

/** An integration writes for a person in another tool, and may name them. */
export function authorOf({ user, botActor, externalUser }: Partial<CommentContext>): string | undefined {
  const person = user?.name ?? externalUser?.name ?? botActor?.userDisplayName ?? undefined;
  if (!botActor?.name) return person;
  return person ? `${person} via ${botActor.name}` : botActor.name;
}

/** The passage that an inline comment is about, and the comment that a reply answers. Both are Markdown quotes. */
export function contextOf({ quotedText, parent }: Partial<CommentContext>): string | undefined {
  const parts = [
    quotedText && `About this passage:\n${blockquote(quotedText)}`,
    parent &&
      !isPlaceholder(parent.body) &&
      `In reply to comment ${parent.id}:\n${blockquote(unstamp(parent.body).body)}`,
  ];
  return parts.filter(Boolean).join('\n\n') || undefined;
}

function blockquote(text: string): string {
  return text.replace(/^/gm, '> ');
}
