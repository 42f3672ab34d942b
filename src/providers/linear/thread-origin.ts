import { askText } from '../../conversations/ask.js';
import { uuidOf } from '../../platform/digest.js';
import { Refusal } from '../../platform/failures.js';
import type { LinearBehaviour } from '../../platform/settings/config.js';
import type { Origin, OriginAdapter } from '../../status/origin-adapter.js';
import { type StatusUpdate, wordsOf } from '../../status/update.js';
import type { AppUser } from './app-user.js';
import type { CallLinear, LinearApi } from './client.js';
import { isForApp } from './comment-triggers.js';
import { toFailure } from './errors.js';
import { fitForLinear } from './fit.js';
import { mutate } from './mutate.js';
import { mutations } from './mutations.js';
import { originBasics } from './origin-basics.js';
import { startIssue } from './start-issue.js';

export function threadOrigin(
  call: CallLinear,
  behaviour: LinearBehaviour,
  appUser: () => Promise<AppUser>,
): OriginAdapter {
  return {
    ...originBasics(call, behaviour, null),
    form: 'thread',
    send: (origin, update, timeoutMs) => call(timeoutMs, (api) => sendToThread(api, origin, update)),
    screen: async (event) => ({
      isForApp: isForApp(event, await appUser()),
      mayBeSession: behaviour.triggers.includes('sessions') && event.prompt.commentId !== null,
    }),
  };
}

/**
 * Says in a comment's thread what a session would be told: eyes, then the answer with a tick or a cross.
 * Progress has no place there. Safe to repeat: each comment and reaction has an ID of its own.
 */
async function sendToThread(api: LinearApi, origin: Origin, update: StatusUpdate): Promise<void> {
  const { id, issueId, thread, topicUrl } = origin;
  const { kind, cause, body, detail, isLast, hasWork } = update;
  const on = thread?.commentId ? { commentId: thread.commentId } : { issueId };
  const react = (emoji: string): Promise<void> =>
    mutate(api, mutations.createReaction, { input: { id: uuidOf(id, emoji), emoji, ...on } }).catch(unlessRefused);
  const unreact = (emoji: string): Promise<void> =>
    mutate(api, mutations.deleteReaction, { id: uuidOf(id, emoji) }).catch(unlessRefused);
  const reply = (text: string): Promise<void> => {
    const words = fitForLinear(`${text}\n\n[Open in Doorsill](${topicUrl})`, topicUrl);
    return mutate(api, mutations.createComment, {
      input: { id: uuidOf(id, cause), issueId, parentId: thread?.rootId, body: words },
    });
  };

  if (kind === 'received') return react('eyes');
  if (kind === 'started' && issueId) return startIssue(api, issueId);
  if (kind === 'waiting') return reply(body);
  if (kind === 'question') {
    return reply(`${askText([{ text: body, options: detail?.options ?? [] }])}\n\nTo answer, reply and mention me.`);
  }
  const endsBadly = kind === 'error' || kind === 'stopped';
  if (!endsBadly && kind !== 'answer' && (!isLast || hasWork)) return;
  if (!detail?.formality) await reply(wordsOf(update));
  const [ending, other] = endsBadly ? ['x', 'white_check_mark'] : ['white_check_mark', 'x'];
  await react(ending);
  for (const emoji of ['eyes', other]) await unreact(emoji);
}

/** A reaction that is already there, or already gone, is no reason to hold back anything else. */
function unlessRefused(error: unknown): void {
  if (!(toFailure(error) instanceof Refusal)) throw error;
}
