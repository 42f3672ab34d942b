// Decides what an origin is told next, from its rows alone. So whatever was missed, the next look puts it right.
import { digest } from '../platform/digest.js';
import { isAside, isNews, type StatusUpdate } from './update.js';
import { type Waiting, waitWords } from './waiting.js';

export interface DueUpdate extends StatusUpdate {
  hasFailed: boolean;
  /** Since it was last tried. Only a plan is sent more than once. */
  sentMsAgo: number | null;
  /** For how much longer its last try may yet take effect. */
  unsettledMs?: number;
  /** An update that closes the origin has been queued after it. */
  overtaken: boolean;
}

/** `unsure`: the call failed and was then given up, so the provider may or may not have the update. */
export type Phase = 'active' | 'asking' | 'prompted' | 'closed' | 'unsure';

export interface OriginState {
  due: DueUpdate[];
  /** The latest thing said there, by us or by a person. */
  last: { cause: string; phase: Phase; msAgo: number } | null;
  /** The agent that has work for this origin, and its turn if one is open. */
  work: {
    agent: string;
    turnId: string | null;
    /** What holds the work. `key` changes with its end. `isOnTrial`: this work is its trial, or could be. */
    wait?: (Waiting & { key: string; isTold: boolean; isOnTrial?: boolean }) | null;
    /** A person's message waits for the open turn to end. */
    hasQueued?: boolean;
  } | null;
  /** How the epic stands that runs for this origin. It keeps the origin open, so that a person can stop it there. */
  epic?: string | null;
  openAskIds: string[];
  /** The open ask that this origin has been shown. */
  shownAsk: StatusUpdate | null;
}

/** How an origin wants to be kept up to date. */
export interface StatusPolicy {
  /** It hears only that the work was received, where it is, that it stopped, and errors. */
  isMinimal: boolean;
  /** For an origin that looks dead after a silence: how long one may last, before a turn begins and after. */
  keepAlive: { untakenMs: number; workingMs: number } | null;
  /** For how long the rest of the rate limit is kept for acknowledgements and answers. */
  spareMs: number;
  /** Says who can answer a question, when someone else has written in its place. */
  whoMayAnswer: string;
}

export type Move =
  | { send: StatusUpdate }
  | { skip: StatusUpdate }
  | { queue: StatusUpdate }
  /** Null if nothing is to come unless the rows change. */
  | { waitMs: number | null };

/** What the causes begin with of the updates that `nextMove` makes up. It makes them again whenever they are missing. */
export const derivedCauses = ['again', 'closed', 'resumed', 'quiet', 'wait'] as const;

const betweenPlansMs = 10_000;

export function nextMove(given: OriginState, policy: StatusPolicy): Move {
  const { isMinimal, spareMs } = policy;
  const state = isMinimal ? { ...given, work: null, epic: null } : withoutTrial(given);
  const unwanted = state.due.find(({ kind, detail }) => isMinimal && kind !== 'error' && !detail?.always);
  if (unwanted) return { skip: unwanted };

  const waitOf = (aside: DueUpdate): number =>
    aside.kind === 'link'
      ? 0
      : Math.max(spareMs, aside.kind === 'plan' ? betweenPlansMs - (aside.sentMsAgo ?? Infinity) : 0);
  const asides = state.due.filter(isAside);
  const ready =
    asides.find((aside) => waitOf(aside) <= 0 && !aside.hasFailed) ?? asides.find((aside) => waitOf(aside) <= 0);
  const head = state.due.find((update) => !isAside(update));
  // An aside that the provider will not take must not hold back an answer.
  const goesFirst = ready && !ready.hasFailed && (!head || state.due.indexOf(ready) < state.due.indexOf(head));
  if (goesFirst) return { send: ready };

  const move = (head && moveFor(head, state, spareMs)) ?? keepTrue(state, policy);
  if (!('waitMs' in move)) return move;
  if (ready) return { send: ready };
  const waits = [...asides.map(waitOf), ...(move.waitMs === null ? [] : [move.waitMs])];
  return { waitMs: waits.length > 0 ? Math.min(...waits) : null };
}

/** Whether the origin is open only because its next moves have yet to be made. */
export function isAboutToClose(given: OriginState): boolean {
  const { due, work, epic, openAskIds } = withoutTrial(given);
  const closes = ({ kind, detail }: DueUpdate): boolean =>
    kind === 'question' ? openAskIds.includes(detail?.askId ?? '') : ['answer', 'stopped', 'error'].includes(kind);
  return due.some(closes) || (work ? closesOrigin(work.wait) : !epic);
}

/** An origin that was closed for a wait hears nothing of its trials. To any other, a trial is a turn like the rest. */
function withoutTrial(state: OriginState): OriginState {
  const { work, last } = state;
  const isPlainTurn = work?.wait?.isOnTrial && !(work.wait.isTold && last?.phase === 'closed');
  return isPlainTurn ? { ...state, work: { ...work, wait: null } } : state;
}

/** A back-off is minutes long and comes up to four times, so it is told as progress, and leaves the origin open. */
function closesOrigin(wait: Waiting | null | undefined): boolean {
  return Boolean(wait) && wait?.kind !== 'retry';
}

/** Returns nothing if the update has to wait for an open ask. */
function moveFor(update: DueUpdate, { work, shownAsk, openAskIds }: OriginState, spareMs: number): Move | undefined {
  const { kind, detail, overtaken } = update;
  const unless = (isStale: boolean): Move => (isStale ? { skip: update } : { send: update });
  if (kind === 'received' || kind === 'progress')
    return unless(overtaken || shownAsk !== null || (!work && !detail?.always));
  if (kind === 'waiting') return unless(!work?.wait || shownAsk !== null);
  if (kind === 'working')
    return unless(work?.turnId !== detail?.turnId || Boolean(work?.wait) || shownAsk !== null || spareMs > 0);
  if (kind === 'question' && !openAskIds.includes(detail?.askId ?? '')) return { skip: update };
  if (shownAsk) return shownAsk.detail?.askId === detail?.askId ? { send: update } : undefined;
  return {
    send: isNews(update) ? { ...update, isLast: !work || closesOrigin(work.wait), hasWork: work !== null } : update,
  };
}

/** With nothing to send, the origin must still show what is so: asking, waiting, working, or done. */
function keepTrue({ last, work, shownAsk, due, epic }: OriginState, policy: StatusPolicy): Move {
  if (!last) return { waitMs: null };
  const after = (what: (typeof derivedCauses)[number]): string => `${what}/${digest([last.cause]).slice(0, 32)}`;
  if (shownAsk) {
    if (last.phase === 'asking') return { waitMs: null };
    const again = { ...shownAsk, cause: after('again'), body: `${policy.whoMayAnswer}\n\n${shownAsk.body}` };
    // It goes ahead of whatever waits for the ask.
    return due.some(({ cause }) => cause === again.cause) ? { send: again } : { queue: again };
  }
  if (!work && epic) {
    if (!policy.keepAlive) return { waitMs: null };
    const waitMs = last.phase === 'active' ? policy.keepAlive.workingMs - last.msAgo : 0;
    const detail = { always: true, isPassing: true };
    return waitMs > 0 ? { waitMs } : { queue: { cause: after('quiet'), kind: 'progress', body: epic, detail } };
  }
  if (!work) {
    if (last.phase === 'closed') return { waitMs: null };
    const body = policy.isMinimal
      ? 'An agent has this. The conversation continues in Doorsill.'
      : 'The agent has nothing more to do here.';
    return {
      queue: { cause: after('closed'), kind: 'answer', body, detail: { always: true, formality: !policy.isMinimal } },
    };
  }

  if (work.wait) {
    const told = { cause: after('wait').replace('/', `/${work.wait.key}/`), body: waitWords(work.wait, work.agent) };
    if (closesOrigin(work.wait))
      return work.wait.isTold && last.phase === 'closed' ? { waitMs: null } : { queue: { ...told, kind: 'waiting' } };
    if (!policy.keepAlive) return { waitMs: null };
    const waitMs = work.wait.isTold && last.phase === 'active' ? policy.keepAlive.workingMs - last.msAgo : 0;
    return waitMs > 0 ? { waitMs } : { queue: { ...told, kind: 'progress' } };
  }
  if (!policy.keepAlive) return { waitMs: null };
  if (last.phase !== 'active') {
    const queued = work.hasQueued
      ? ' Your message is queued for its next turn. To interrupt it, open the conversation in Doorsill.'
      : '';
    const body = work.turnId
      ? `The agent ${work.agent} is working.${queued}`
      : `Passing this to the agent ${work.agent}.`;
    return { queue: { cause: after('resumed'), kind: 'progress', body } };
  }
  const isFirstWait = !work.turnId && !last.cause.startsWith('quiet/');
  const waitMs = (isFirstWait ? policy.keepAlive.untakenMs : policy.keepAlive.workingMs) - last.msAgo;
  if (waitMs > 0) return { waitMs };
  const body = work.turnId
    ? `The agent ${work.agent} is still working.`
    : `The agent ${work.agent} has not picked this up yet. It is busy, or its runner is not running. The request is kept.`;
  return { queue: { cause: after('quiet'), kind: 'progress', body } };
}
