import type { IssueGraphs } from './issue-graph.js';
import type { Delegation, Issue, OriginEvent, Undelegation } from './origin-event.js';
import type { Tally } from './reader.js';

/** What a routing rule can match, in the order in which rules are tried. */
export const ruleKinds = ['label', 'project', 'team', 'repository'] as const;
export type RuleKind = (typeof ruleKinds)[number];

/** An issue's IDs, and no text of it. */
export type RoutingFacts = Partial<Record<RuleKind, string[]>>;
export type TrackerRuleKind = Exclude<RuleKind, 'repository'>;

export interface ListedEvent extends OriginEvent {
  /** The tracker may be holding it back, so its author can still withdraw it, and its webhook is yet to come. */
  mayBeHeld?: boolean;
}

export interface RecentWork {
  stops: Undelegation[];
  /** Those in play that have changed, as they are now called. */
  issues: { issue: Issue; updatedAt: string }[];
  sessionEvents: ListedEvent[];
  commentEvents: OriginEvent[];
  delegations: Delegation[];
  /** Each list that could not be read, and why. */
  failures: { what: string; cause: string }[];
  /** Whether the next sweep need not look this far back. */
  isWhole: boolean;
  /** Set if a list failed in a way that may pass. It is the longest wait that the tracker asked for. */
  retryAfterMs?: number;
}

/** What the core asks of the provider where issues are delegated. Each method fails with `Refusal` or `Unavailable`. */
export interface Tracker {
  graphs: IssueGraphs;
  /** Whether this is the user that Doorsill writes as. */
  isApp(userId: string): Promise<boolean>;
  /** `issue` is its ID or its identifier. */
  readRoutingFacts(issue: string, timeoutMs?: number): Promise<{ issueId: string; facts: RoutingFacts }>;
  /** The IDs behind a label's or project's name, or a team's key. */
  findRuleSubject(kind: TrackerRuleKind, given: string): Promise<{ name: string; ids: string[] }>;
  /** Those of the repositories that the tracker thinks the issue may be about, the likeliest first. */
  suggestRepositories(issueId: string, hostname: string, repos: string[], timeoutMs: number): Promise<string[]>;
  /** The prompt of the delegation's session, which is opened if none has begun since `since`. Null if none is needed. */
  openSession(delegation: Delegation, since: Date, timeoutMs: number): Promise<OriginEvent | null>;
  /** All that webhooks should have brought since that time. */
  readRecentWork(since: Date, issuesInPlay: string[], tally: Tally): Promise<RecentWork>;
}
