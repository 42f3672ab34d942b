// Decides what a prompt means to the ask that its origin was shown.
import { type Ask, chosenOption } from '../conversations/ask.js';
import type { OriginEvent } from '../providers/origin-event.js';

/** Whether the prompt can be an answer at all. The first prompt of a session cannot. */
export function mayAnswer({ prompt, thread }: OriginEvent): boolean {
  return prompt.role === 'follow-up' || thread !== undefined;
}

export interface Reply {
  answer: string;
  /** False when the turn that waits for a permission reads the answer itself. */
  isForInbox: boolean;
}

/**
 * Undefined if the prompt's author may not answer. Only the origin's creator grants a permission, or someone who may
 * stand in for them: `grantsFor` lists the creators for whom this author may.
 */
export function readReply(
  ask: Pick<Ask, 'permission' | 'questions'>,
  { thread, prompt }: Pick<OriginEvent, 'thread'> & { prompt: Pick<OriginEvent['prompt'], 'authorId' | 'text'> },
  { creatorId, grantsFor }: { creatorId: string | null; grantsFor: (string | null)[] },
): Reply | undefined {
  const mayGrant = prompt.authorId !== null && (prompt.authorId === creatorId || grantsFor.includes(creatorId));
  if (ask.permission && !mayGrant) return undefined;
  // In a thread, an answer has to mention the app to be heard at all.
  const said = thread ? prompt.text.replace(/^\s*@\S+\s+|\s+@\S+\s*$/, '') : prompt.text;
  const [only] = ask.questions.length === 1 ? ask.questions : [];
  const option = only && chosenOption(only, said);
  // Words in place of an option grant nothing, and the agent hears them next.
  return { answer: option ?? said, isForInbox: !ask.permission || option === undefined };
}
