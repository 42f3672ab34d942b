// Tells the story of a delivery, from what was recorded as it happened.
import type { ItemState } from '../conversations/topic.js';
import { type Provider, providers } from '../providers/provider.js';
import type { TurnState } from '../turns/turn.js';
import type { Moment } from './work.js';

/** One attempt at an activity. */
export interface Step {
  runId: string;
  activity: string;
  at: string;
  failure: string | null;
  messageId: string | null;
  notificationIds: string[];
}

export interface TracedTurn {
  id: string;
  agent: string;
  state: TurnState;
  error: string | null;
  deferral: string | null;
  startedAt: string;
  endedAt: string | null;
}

/** A change of an item's state or agent. */
export interface ItemEvent {
  at: string;
  from: ItemState;
  to: ItemState;
  fromAgent: string;
  agent: string;
  turnId: string | null;
}

/** An inbox item as it is now, with all that has happened to it, oldest first. */
export interface TracedItem {
  agent: string;
  topicId: string;
  topic: string;
  state: ItemState;
  createdAt: string;
  turns: TracedTurn[];
  events: ItemEvent[];
}

export interface TracedUpdate {
  provider: Provider;
  kind: string;
  state: 'due' | 'sent' | 'refused';
  at: string;
  refusal: string | null;
  refusedAt: string | null;
}

const stepNames: Record<string, (provider: string) => string> = {
  acknowledgeSession: (provider) => `Tell ${provider} that it was received`,
  openSession: (provider) => `Open a session, unless ${provider} has`,
  screenTrigger: () => 'Check that it is meant for the app',
  acknowledgePrompt: (provider) => `Tell ${provider} that it was received`,
  readThread: () => 'Read the rest of its thread',
  deliverPrompt: () => 'Route and post the prompt',
  deliverStop: () => 'Stop the topic',
  deliverUndelegation: () => 'Stop the topic',
  applyEvent: () => 'Compare with what was known',
  readAfterEvent: () => 'Read the current state',
  raiseAlert: () => 'Raise an alert',
};

/** Bookkeeping is worth a line only when it fails, and so is an acknowledgement that was not this delivery's to send. */
export function isWorthTelling(activity: string, result: unknown): boolean {
  return activity in stepNames && result !== false;
}

/** A step that keeps failing in the same way shows once. */
export function stepMoments(steps: Step[], provider: Provider): Moment[] {
  return steps.flatMap(({ runId, activity, at, failure }, index): Moment[] => {
    const what = stepNames[activity]?.(providers[provider].name) ?? activity;
    if (failure === null) return [{ at, state: 'done', what }];
    const before = steps[index - 1];
    const isRepeat = before?.runId === runId && before.activity === activity && before.failure === failure;
    return isRepeat ? [] : [{ at, state: 'failed', what, detail: failure }];
  });
}

export function itemMoments(item: TracedItem): Moment[] {
  const { agent, topic, state, createdAt, turns } = item;
  const events = item.events.length > 0 ? item.events : unrecordedEnd(item);
  const waiting: Partial<Record<ItemState, string>> = {
    pending: `Waiting for @${agent} to take a turn`,
    leased: `Waiting for @${agent} to finish`,
  };
  return [
    { at: createdAt, state: 'done', what: `In the inbox of @${events[0]?.fromAgent ?? agent}`, detail: topic },
    ...turns.flatMap(turnMoments),
    ...events.flatMap((event) => eventMoments(event, turns)),
    ...(waiting[state] ? [{ at: null, state: 'waiting', what: waiting[state] } as const] : []),
  ];
}

/** An item that was dropped as it came has no events, and nor has one that an earlier release finished with. */
function unrecordedEnd({ agent, state, createdAt, turns }: TracedItem): ItemEvent[] {
  const turn = turns.at(-1);
  return [
    { at: turn?.endedAt ?? createdAt, from: 'leased', to: state, fromAgent: agent, agent, turnId: turn?.id ?? null },
  ];
}

function turnMoments({ agent, state, error, deferral, startedAt, endedAt }: TracedTurn): Moment[] {
  const began: Moment = { at: startedAt, state: 'done', what: `@${agent} began a turn` };
  if (state === 'open' || state === 'completed') return [began];
  if (deferral) return [began, { at: endedAt, state: 'done', what: 'The turn was deferred', detail: deferral }];
  if (state === 'cancelled') return [began, { at: endedAt, state: 'done', what: 'The turn was cancelled' }];
  return [began, { at: endedAt, state: 'failed', what: `The turn ${state}`, detail: error ?? undefined }];
}

function eventMoments({ at, from, to, fromAgent, agent, turnId }: ItemEvent, turns: TracedTurn[]): Moment[] {
  const done = (what: string): Moment[] => [{ at, state: 'done', what }];
  if (agent !== fromAgent) return done(`Passed from @${fromAgent} to @${agent}`);
  switch (to) {
    case 'leased':
      return [];
    case 'pending':
      if (from === 'dropped') return done('Sent again');
      return from === 'parked' ? done('Released, to be offered again') : [];
    case 'done':
      return done(
        from === 'parked' ? `Covered by a catch-up, which @${agent} acknowledged` : `Acknowledged by @${agent}`,
      );
    case 'parked':
      return [
        { at, state: 'failed', what: 'Parked', detail: turns.find(({ id }) => id === turnId)?.error ?? undefined },
      ];
    case 'handed_off':
      return done('Handed off with its topic');
    case 'dropped':
      return done(from === 'parked' ? 'Discarded' : 'Dropped by a stop, or discarded');
  }
}

/** An update that was refused and then retried shows both. */
export function updateMoments({ provider, kind, state, at, refusal, refusedAt }: TracedUpdate): Moment[] {
  const { name } = providers[provider];
  const refused: Moment = {
    at: refusedAt ?? at,
    state: 'failed',
    what: `${name} refused the ${kind}`,
    detail: refusal ?? undefined,
  };
  if (state === 'refused') return [refused];
  const latest: Moment =
    state === 'due'
      ? { at: null, state: 'waiting', what: `Waiting to send the ${kind} to ${name}` }
      : { at, state: 'done', what: `Sent the ${kind} to ${name}` };
  return refusedAt ? [refused, latest] : [latest];
}

/** What has yet to happen goes last. */
export function inOrder(moments: Moment[]): Moment[] {
  const timeOf = ({ at }: Moment): number => (at === null ? Number.MAX_SAFE_INTEGER : Date.parse(at));
  return moments.toSorted((a, b) => timeOf(a) - timeOf(b));
}
