import { askText } from '../../conversations/ask.js';
import { Refusal } from '../../platform/failures.js';
import type { Thread } from '../../domain/session/event.js';
import { fitForLinear } from './fit.js';
import { acknowledgement, type SessionUpdate } from '../../domain/session/updates.js';
import type { LinearApi } from './client.js';
import { toFailure } from './errors.js';
import { mutate } from './mutate.js';
import { mutations } from './mutations.js';
import { writeId } from '../../platform/digest.js';

/**
 * Says in a comment's thread what a session would be told: eyes, then the answer with a tick or a cross.
 * Progress has no place there. Safe to repeat: each comment and reaction has an ID of its own.
 */
export async function sendToThread(
  api: LinearApi,
  { sessionId, issueId, thread }: { sessionId: string; issueId: string; thread: Thread },
  { kind, cause, body, detail }: SessionUpdate,
  topicUrl: string,
): Promise<void> {
  const on = thread.commentId ? { commentId: thread.commentId } : { issueId };
  const react = (emoji: string): Promise<void> =>
    mutate(api, mutations.createReaction, { input: { id: writeId(sessionId, emoji), emoji, ...on } }).catch(
      unlessRefused,
    );
  const unreact = (emoji: string): Promise<void> =>
    mutate(api, mutations.deleteReaction, { id: writeId(sessionId, emoji) }).catch(unlessRefused);
  const reply = (text: string): Promise<void> => {
    const words = fitForLinear(`${text}\n\n[Open in Doorsill](${topicUrl})`, topicUrl);
    return mutate(api, mutations.createComment, {
      input: { id: writeId(sessionId, cause), issueId, parentId: thread.rootId, body: words },
    });
  };

  if (cause === acknowledgement.cause) return react('eyes');
  if (kind === 'elicitation') {
    return reply(`${askText([{ text: body, options: detail?.options ?? [] }])}\n\nTo answer, reply and mention me.`);
  }
  if (kind !== 'response' && kind !== 'error') return;
  if (!detail?.formality) await reply(body);
  const [ending, other] = kind === 'error' || detail?.stopped ? ['x', 'white_check_mark'] : ['white_check_mark', 'x'];
  await react(ending);
  for (const emoji of ['eyes', other]) await unreact(emoji);
}

/** A reaction that is already there, or already gone, is no reason to hold back anything else. */
function unlessRefused(error: unknown): void {
  if (!(toFailure(error) instanceof Refusal)) throw error;
}
