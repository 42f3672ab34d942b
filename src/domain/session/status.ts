// Decides what a session is told next, from its rows alone. So whatever was missed, the next look puts it right.
import { digest } from '../../providers/snapshot.js';
import type { LinearBehaviour } from './event.js';
import type { SessionUpdate } from './updates.js';

export interface DueUpdate extends SessionUpdate {
  hasFailed: boolean;
  /** Since it was last tried. Only a plan is sent more than once. */
  sentMsAgo: number | null;
  /** A response or error has been queued after it. */
  overtaken: boolean;
}

export interface SessionStanding {
  due: DueUpdate[];
  /**
   * The latest activity, ours or a person's. It is what Linear derives the session's state from.
   * `unsure`: its call failed and it was then given up, so Linear may or may not have it.
   */
  last: { cause: string; kind: SessionUpdate['kind'] | 'unsure'; msAgo: number } | null;
  /** The agent that has work for this session, and its turn if one is open. */
  work: { agent: string; turnId: string | null } | null;
  openAskIds: string[];
  /** The open ask that this session has been shown. */
  shownAsk: SessionUpdate | null;
  isThread: boolean;
}

export type Move =
  | { send: SessionUpdate }
  | { skip: SessionUpdate }
  | { queue: SessionUpdate }
  /** Null if nothing is to come unless the rows change. */
  | { waitMs: number | null };

const statusTimes = { notPickedUpMs: 2 * 60_000, beforeStaleMs: 20 * 60_000, betweenPlansMs: 10_000 };

/** These are no activities, so they neither open nor close a session. */
export function isAside({ kind }: SessionUpdate): boolean {
  return kind === 'link' || kind === 'plan' || kind === 'start_issue';
}

/** `spareMs` is how long what is left of the rate limit is kept for acknowledgements and answers. */
export function nextMove(given: SessionStanding, status: LinearBehaviour['status'], spareMs: number): Move {
  const standing = status === 'link' ? { ...given, work: null } : given;
  const unwanted = standing.due.find(({ kind, detail }) => status === 'link' && kind !== 'error' && !detail?.always);
  if (unwanted) return { skip: unwanted };

  const waitOf = (aside: DueUpdate): number =>
    aside.kind === 'link'
      ? 0
      : Math.max(spareMs, aside.kind === 'plan' ? statusTimes.betweenPlansMs - (aside.sentMsAgo ?? Infinity) : 0);
  const asides = standing.due.filter(isAside);
  const ready =
    asides.find((aside) => waitOf(aside) <= 0 && !aside.hasFailed) ?? asides.find((aside) => waitOf(aside) <= 0);
  const head = standing.due.find((update) => !isAside(update));
  // One that Linear will not take must not hold back an answer.
  const goesFirst = ready && !ready.hasFailed && (!head || standing.due.indexOf(ready) < standing.due.indexOf(head));
  if (goesFirst) return { send: ready };

  const move = (head && moveFor(head, standing, spareMs)) ?? keepTrue(standing, status);
  if (!('waitMs' in move)) return move;
  if (ready) return { send: ready };
  const waits = [...asides.map(waitOf), ...(move.waitMs === null ? [] : [move.waitMs])];
  return { waitMs: waits.length > 0 ? Math.min(...waits) : null };
}

/** Nothing, if it has to wait for an open ask. */
function moveFor(
  update: DueUpdate,
  { work, shownAsk, openAskIds }: SessionStanding,
  spareMs: number,
): Move | undefined {
  const { kind, cause, body, detail, overtaken } = update;
  const unless = (isStale: boolean): Move => (isStale ? { skip: update } : { send: update });
  if (kind === 'thought') return unless(overtaken || shownAsk !== null || (!work && !detail?.always));
  if (kind === 'action') return unless(work?.turnId !== detail?.turnId || shownAsk !== null || spareMs > 0);
  if (kind === 'elicitation' && !openAskIds.includes(detail?.askId ?? '')) return { skip: update };
  if (shownAsk) return shownAsk.detail?.askId === detail?.askId ? { send: update } : undefined;
  if (kind !== 'news') return { send: update };
  return {
    send: work ? { ...update, kind: 'action' } : { cause, kind: 'response', body: `${detail?.action} ${body}.` },
  };
}

/** With nothing to send, the session must still show what is so: asking, working, or done. */
function keepTrue({ last, work, shownAsk, isThread, due }: SessionStanding, status: LinearBehaviour['status']): Move {
  if (!last) return { waitMs: null };
  const after = (what: string): string => `${what}/${digest([last.cause]).slice(0, 32)}`;
  const isClosed = last.kind === 'response' || last.kind === 'error';

  if (shownAsk) {
    if (last.kind === 'elicitation') return { waitMs: null };
    const body = `This still needs an answer from whoever started the session, or from someone in Doorsill.\n\n${shownAsk.body}`;
    const again = { ...shownAsk, cause: after('again'), body };
    // It goes ahead of whatever waits for the ask.
    return due.some(({ cause }) => cause === again.cause) ? { send: again } : { queue: again };
  }
  if (!work) {
    if (isClosed) return { waitMs: null };
    const body =
      status === 'link'
        ? 'An agent has this. The conversation continues in Doorsill.'
        : 'The agent has nothing more to do here.';
    return {
      queue: { cause: after('closed'), kind: 'response', body, detail: { always: true, formality: status !== 'link' } },
    };
  }

  const thought = (what: string, body: string): Move => ({ queue: { cause: after(what), kind: 'thought', body } });
  if (isThread) return { waitMs: null };
  if (last.kind !== 'thought' && last.kind !== 'action') {
    return thought(
      'resumed',
      work.turnId ? `The agent ${work.agent} is working.` : `Passing this to the agent ${work.agent}.`,
    );
  }
  const isFirstWait = !work.turnId && !last.cause.startsWith('quiet/');
  const waitMs = (isFirstWait ? statusTimes.notPickedUpMs : statusTimes.beforeStaleMs) - last.msAgo;
  if (waitMs > 0) return { waitMs };
  return thought(
    'quiet',
    work.turnId
      ? `The agent ${work.agent} is still working.`
      : `The agent ${work.agent} has not picked this up yet. It is busy, or its runner is not running. The request is kept.`,
  );
}
