// Decides who takes an issue. It is given IDs alone, so no text can sway it.
import { Refusal } from '../platform/failures.js';
import { trackerName } from '../providers/provider.js';
import { matchingRule, type RoutingLookup, type RoutingRule, ruleName } from './rule.js';

export interface Candidates {
  /** The agent that is recorded as the owner, and its Manager. */
  owner?: { handle: string; manager: string };
  /** Oldest first. */
  rules: RoutingRule[];
  supervisor?: string;
}

export interface Responder {
  agent: string;
  channel: 'home' | 'routing';
  reason: string;
  /** A rule might have said otherwise. */
  isGuess?: boolean;
}

export function chooseResponder({ owner, rules, supervisor }: Candidates, lookup?: RoutingLookup): Responder {
  if (owner) return { agent: owner.manager, channel: 'home', reason: `${owner.handle} is recorded as its owner.` };
  const rule = lookup && 'facts' in lookup && matchingRule(rules, lookup.facts);
  if (rule) {
    return {
      agent: rule.to,
      channel: 'home',
      reason: `${ruleName(rule)} names ${rule.to}.`,
    };
  }
  if (!supervisor) {
    throw new Refusal(
      'conflict',
      'No agent is registered yet. An admin can add one with `doorsill agent add NAME`; then delegate this again.',
    );
  }
  const failure = lookup && 'failure' in lookup && lookup.failure;
  const why = failure
    ? `${trackerName} could not be read in time for the rules (${failure})`
    : 'It has no owner and no rule names a Manager';
  return {
    agent: supervisor,
    channel: 'routing',
    reason: `${why}, so the supervisor takes it.`,
    isGuess: Boolean(failure),
  };
}
