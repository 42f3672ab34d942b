// A wait, as people and origins see it.
import { inlineCode, utcMinute } from '../platform/text.js';

/**
 * `blocked`: another issue has to be done first. `deferred`: the agent said that it cannot work now. `retry`: the back-off after a failed turn. `turn_limit`: the
 * topic has had its turns for an hour. A `reminder` holds no work, and posts a message when it ends.
 */
export const waitKinds = ['blocked', 'paused', 'budget', 'turn_limit', 'deferred', 'retry', 'reminder'] as const;
export type WaitKind = (typeof waitKinds)[number];

export interface Waiting {
  id: string;
  kind: WaitKind;
  reason: string;
  /** Its known end. */
  until: string | null;
  /** When Doorsill next tries by itself. Null if it waits for a person, or a trial turn is due. */
  nextTryAt: string | null;
  scope: 'topic' | 'agent';
}

/** SQL over `waits`: it holds this agent's work in this topic. */
export function holdsSql(agentId: string, topicId: string): string {
  return `waits.scope_id IN (${agentId}, ${topicId}) AND waits.agent_id = ${agentId} AND waits.kind <> 'reminder'`;
}

/** SQL over `waits`: those that need a person come first, since they are the likeliest to last. */
export const waitRankSql = `array_position(ARRAY['${waitKinds.join("', '")}'], waits.kind)`;

/** A row of `waits` as a `Waiting`. */
export const waitingJson = `json_build_object('id', waits.id, 'kind', waits.kind, 'reason', reason,
  'until', CASE WHEN NOT is_trial_due THEN ends_at END, 'nextTryAt', next_try_at,
  'scope', CASE WHEN waits.topic_id IS NULL THEN 'agent' ELSE 'topic' END)`;

/** What an origin is told. The reason for a deferral or a pause is not Doorsill's own text. */
export function waitWords({ kind, reason, until }: Pick<Waiting, 'kind' | 'reason' | 'until'>, agent: string): string {
  const leads: Partial<Record<WaitKind, string>> = {
    deferred: `The agent ${agent} has to wait: ${inlineCode(reason)}.`,
    paused: `The agent ${agent} is paused: ${inlineCode(reason)}.`,
  };
  const withNoEnd: Partial<Record<WaitKind, string>> = {
    deferred: 'Doorsill keeps trying, and goes on by itself.',
    blocked: 'It starts by itself when nothing blocks it. Reply here to start it anyway.',
  };
  return [
    leads[kind] ?? `This has to wait. ${reason}`,
    until ? `It goes on by itself at ${utcMinute(until)}.` : (withNoEnd[kind] ?? 'It goes on when an admin lets it.'),
    ...(kind === 'blocked' ? [] : ['The request is kept, and so is anything that you write here.']),
  ].join(' ');
}
