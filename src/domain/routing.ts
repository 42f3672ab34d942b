/** In the order in which they are tried. */
export const ruleKinds = ['label', 'project', 'team'] as const;
export type RuleKind = (typeof ruleKinds)[number];

export interface RoutingRule {
  id: string;
  kind: RuleKind;
  name: string;
  /** Several teams can each have a label of one name. */
  linearIds: string[];
  to: string;
}

/** An issue's IDs, and no text of it. */
export type RoutingFacts = Record<RuleKind, string[]>;

/** What Linear said of an issue, or why it said nothing. */
export type RoutingLookup = { facts: RoutingFacts } | { failure: string };

/** `rules` are oldest first, which settles a tie between two labels. */
export function matchingRule(rules: RoutingRule[], facts: RoutingFacts): RoutingRule | undefined {
  return ruleKinds
    .flatMap((kind) => rules.filter((rule) => rule.kind === kind))
    .find(({ kind, linearIds }) => linearIds.some((id) => facts[kind].includes(id)));
}
