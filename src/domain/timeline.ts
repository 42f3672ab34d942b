// Tells the story of a delivery, from its workflow's steps and the rows that it led to.
import type { ItemState } from '../conversations/topic.js';
import type { Moment } from '../operations/work.js';

/** One finished attempt at an activity. */
export interface Step {
  activity: string;
  at: string;
  result?: unknown;
  failure?: string;
}

/** An inbox item, with the latest turn that held it. */
export interface TracedItem {
  agent: string;
  topicId: string;
  topic: string;
  state: ItemState;
  createdAt: string;
  turn: { id: string; state: string; error: string | null; startedAt: string; endedAt: string | null } | null;
}

export interface TracedUpdate {
  kind: string;
  state: 'due' | 'sent' | 'refused';
  at: string;
}

const stepNames: Record<string, string> = {
  acknowledgeSession: 'Tell Linear that it was received',
  screenTrigger: 'Check that it is meant for the app',
  deliverPrompt: 'Route and post the prompt',
  deliverStop: 'Stop the topic',
  deliverUndelegation: 'Stop the topic',
  applyEvent: 'Compare with what was known',
  readAfterEvent: 'Read the current state',
  raiseAlert: 'Raise an alert',
};

/** Bookkeeping shows only when it fails, and so does a thought that was not this delivery's to send. */
export function stepMoments({ activity, at, result, failure }: Step): Moment[] {
  const what = stepNames[activity];
  if (failure !== undefined) return [{ at, state: 'failed', what: what ?? activity, detail: failure }];
  return what && result !== false ? [{ at, state: 'done', what }] : [];
}

export function itemMoments({ agent, topic, state, createdAt, turn }: TracedItem): Moment[] {
  const moments: Moment[] = [{ at: createdAt, state: 'done', what: `In the inbox of @${agent}`, detail: topic }];
  if (turn) moments.push({ at: turn.startedAt, state: 'done', what: `@${agent} began a turn` });
  const at = turn?.endedAt ?? createdAt;
  const detail = turn?.error ?? undefined;
  if (turn?.error && state !== 'parked') moments.push({ at, state: 'failed', what: `The turn ${turn.state}`, detail });
  const ends: Record<ItemState, Moment> = {
    pending: { at: null, state: 'waiting', what: `Waiting for @${agent} to take a turn` },
    leased: { at: null, state: 'waiting', what: `Waiting for @${agent} to finish` },
    done: { at, state: 'done', what: `Acknowledged by @${agent}` },
    parked: { at, state: 'failed', what: 'Parked', detail },
    handed_off: { at, state: 'done', what: 'Handed off with its topic' },
    dropped: { at, state: 'done', what: 'Dropped by a stop, or discarded' },
  };
  return [...moments, ends[state]];
}

export function updateMoment({ kind, state, at }: TracedUpdate): Moment {
  if (state === 'due') return { at: null, state: 'waiting', what: `Waiting to send the ${kind} to Linear` };
  if (state === 'refused') return { at, state: 'failed', what: `Linear refused the ${kind}` };
  return { at, state: 'done', what: `Sent the ${kind} to Linear` };
}

/** What has yet to happen goes last. */
export function inOrder(moments: Moment[]): Moment[] {
  const timeOf = ({ at }: Moment): number => (at === null ? Number.MAX_SAFE_INTEGER : Date.parse(at));
  return moments.toSorted((a, b) => timeOf(a) - timeOf(b));
}
