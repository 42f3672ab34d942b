import type { Runner } from '../accounts/runner.js';
import type { WorkChoice } from '../conversations/topic.js';
import { distinctRepos, reposPerTopic } from '../platform/shared/repositories.js';
import type { VisitedPullRequest } from '../providers/origin-event.js';
import { type RoutingFacts, type RuleKind, ruleKinds } from '../providers/tracker.js';
import { canServe } from '../turns/work.js';

export interface RoutingRule {
  id: string;
  kind: RuleKind;
  name: string;
  /** The IDs that it matches, a repository's too. Several teams can each have a label of one name. */
  linearIds: string[];
  /** The Manager. Empty if the rule names none. */
  to: string;
  repos?: string[];
  profile?: string;
}

/** A new rule, and any whose subject it has taken over. */
export type SetRule = RoutingRule & { replaced?: RoutingRule[] };

/** What the tracker said of an issue, or why it said nothing. */
export type RoutingLookup = { facts: RoutingFacts } | { failure: string };

/** The first that matches and sets `field`. `rules` are oldest first, which settles a tie between two labels. */
export function matchingRule(
  rules: RoutingRule[],
  facts: RoutingFacts,
  field: 'to' | 'repos' | 'profile' = 'to',
): RoutingRule | undefined {
  return ruleKinds
    .flatMap((kind) => rules.filter((rule) => rule.kind === kind && rule[field]))
    .find(({ kind, linearIds }) => linearIds.some((id) => facts[kind]?.includes(id)));
}

export function ruleName({ kind, name }: RoutingRule): string {
  return `The rule for the ${kind} "${name}"`;
}

export function workByRules(rules: RoutingRule[], facts: RoutingFacts): WorkChoice {
  const [forRepos, forProfile] = [matchingRule(rules, facts, 'repos'), matchingRule(rules, facts, 'profile')];
  return {
    ...(forRepos?.repos && {
      repos: { value: forRepos.repos, reason: `${ruleName(forRepos)} names ${forRepos.repos.join(', ')}.` },
    }),
    ...(forProfile?.profile && {
      profile: {
        value: forProfile.profile,
        reason: `${ruleName(forProfile)} names the profile ${forProfile.profile}.`,
      },
    }),
  };
}

/** The repository in which work is asked for, and whether that is on a pull request. */
export type AskedIn = { id: string; name: string; pullRequest?: VisitedPullRequest | boolean };

/** Those of its rule, or else the one in which the work was asked for. A pull request's own always comes first. */
export function reposForRepository(
  rules: RoutingRule[],
  { id, name, pullRequest }: AskedIn,
): NonNullable<WorkChoice['repos']> {
  const own = { value: [name], reason: `The work was asked for in ${name}.` };
  const ruled = workByRules(rules, { repository: [id] }).repos;
  if (!ruled || !pullRequest) return ruled ?? own;
  const value = distinctRepos([name, ...ruled.value]).slice(0, reposPerTopic);
  return { value, reason: `${own.reason} ${ruled.reason}` };
}

/** A sentence for each rule that names what no runner of its Manager has, or no runner at all if it names none. */
export function lacksOfRunners(rules: RoutingRule[], runners: Runner[]): string[] {
  return rules.flatMap((rule) => {
    const { to, repos = [], profile = null } = rule;
    const candidates = runners.filter(({ agent }) => agent === (to || agent));
    if (
      candidates.length === 0 ||
      candidates.some((runner) => canServe(runner, runner.repos?.length ? repos : [], profile))
    )
      return [];
    const wanted = [...repos, ...(profile ? [`the profile ${profile}`] : [])].join(' and ');
    return `${ruleName(rule)} names ${wanted}, and no runner${to ? ` of @${to}` : ''} has all of that.`;
  });
}
