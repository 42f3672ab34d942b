// Follows each inbox item through its turns, and each thing that a person said to its item.
import type { InboxItem } from '../../../src/client/index.js';
import { answerPattern } from '../agent.js';
import { type Evidence, isNote, markersIn, type Said, textOf } from '../evidence.js';
import type { Verdict } from './verdict.js';

export interface Followed {
  item: InboxItem;
  /** The latest to be offered it. */
  agent: string;
  topicId: string;
  turnId: string;
  isJoining?: boolean;
  /** `unsure`: the agent finished, and the server's answer was lost, or the turn had just been taken from it. */
  state: 'offered' | 'unsure' | 'completed';
}

export function followItems({ exchanges, turns: shown }: Evidence, { repeated }: Verdict): Followed[] {
  const items = new Map<string, Followed>();
  const turns = new Map<string, Followed[]>();
  // Doorsill answers 200 to the completion of a turn that a hand-off or a stop has cancelled.
  const cancelled = new Set(shown.flatMap(({ id, state }) => (state === 'cancelled' ? id : [])));
  const starts = new Map(shown.map(({ id, startedAt }) => [id, Date.parse(startedAt)]));
  for (const exchange of exchanges) {
    if ('offered' in exchange) {
      const { offered, isJoining, agent } = exchange;
      const about = { agent, topicId: offered.topic.id, turnId: offered.id, isJoining };
      const held = offered.items.map((item): Followed => ({ item, ...about, state: 'offered' }));
      for (const followed of held) {
        const { id } = followed.item;
        const known = items.get(id);
        // A server that was frozen can answer with a turn after a later one has held the item.
        if (known && starts.get(offered.id)! < starts.get(known.turnId)!) continue;
        if (known?.state === 'completed') repeated.push(`item ${id} was offered after its turn completed`);
        items.set(id, followed);
      }
      turns.set(offered.id, [...(turns.get(offered.id) ?? []), ...held]);
    } else {
      const { completed, status, heard } = exchange;
      const isSure = status === 200 && !cancelled.has(completed);
      for (const followed of turns.get(completed) ?? []) {
        if (followed.state === 'completed' || (followed.isJoining && !heard?.includes(followed.item.id))) continue;
        followed.state = isSure ? 'completed' : status >= 400 && status < 500 ? followed.state : 'unsure';
      }
    }
  }
  return [...items.values()];
}

export const isStop = ({ signal }: { signal?: string | null }) => signal === 'stop';

/** A stop may drop any prompt that was written before it. */
export function promptsBeforeStops({ sessions, said }: Evidence): Set<string> {
  const stopped = sessions.filter(({ timeline }) => timeline.some(isStop));
  const stoppedIds = new Set<string | undefined>(stopped.map(({ id }) => id));
  const later = new Set(
    stopped
      .flatMap(({ timeline }) => timeline.slice(timeline.findLastIndex(isStop)))
      .flatMap(({ content }) => (content.type === 'prompt' ? markersIn(String(content.body)) : [])),
  );
  return new Set(
    said.flatMap(({ sessionId, marker }) => (stoppedIds.has(sessionId) && !later.has(marker) ? marker : [])),
  );
}

/** A mention quotes the comments of its thread, and a sweep may bring it as a comment too. */
const typeOf = ({ kind }: Said) => (kind === 'comment' || kind === 'review' ? 'forge' : 'message');

const isHandOffNote = ({ item }: Followed): boolean =>
  isNote(item) && /handed this topic to you|its work in this topic passes to you/.test(textOf(item) ?? '');

/** After a hand-off, the topic's new agent rightly gets what the last one wrote. If the topic goes back, so does that item. */
function isAnothersAnswer({ item, agent, topicId }: Followed, handedOff: Set<string>): boolean {
  if (item.type !== 'forge' || !answerPattern.test(textOf(item) ?? '')) return false;
  return item.notification.comment?.author !== agent || handedOff.has(topicId);
}

export function judgeSaid(said: Said[], items: Followed[], stoppable: Set<string>, verdict: Verdict): void {
  const byMarker = new Map<string, Followed[]>(said.map(({ marker }) => [marker, []]));
  const handedOff = new Set(items.filter(isHandOffNote).map(({ topicId }) => topicId));
  // The agent's own comments quote markers, so one that came back to it counts as a repeat.
  for (const followed of items.filter((one) => !isAnothersAnswer(one, handedOff)))
    for (const marker of markersIn(textOf(followed.item))) byMarker.get(marker)?.push(followed);
  for (const one of said) {
    const { marker, kind, isHeard } = one;
    const carriers = byMarker.get(marker)!.filter(({ item }) => item.type === typeOf(one));
    const own = carriers.filter(({ item }) => !isNote(item));
    if (own.length > 1) verdict.repeated.push(`${kind} ${marker} made ${own.length} items`);
    if (isHeard === 'never' && own.length > 0) verdict.strayed.push(`${kind} ${marker} was heard after unsubscribing`);
    if (isHeard || stoppable.has(marker)) continue;
    if (carriers.length === 0) verdict.lost.push(`${kind} ${marker} was never heard`);
    else if (carriers.every(({ state }) => state === 'offered'))
      verdict.stuck.push(`${kind} ${marker} has no finished turn`);
  }
}
