import { stringify } from 'safe-stable-stringify';
import { digest } from '../platform/digest.js';
import {
  type Address,
  cancelledOnly,
  type Checks,
  type Fields,
  type MergeState,
  type Verdict,
  withheldText,
} from './artifact.js';

export interface Snapshot {
  fields: Partial<Fields> & { address: Address };
  times: Partial<Record<keyof Fields, number>>;
  openedAt?: number;
  /** It stays when the artifact is reopened. */
  closedAt?: number;
  /** Sorted IDs. They only grow, as the reviews do. */
  comments: string[];
  reviews: Record<string, { verdict: Verdict; author: string; at: number }>;
  checks?: Checks;
  conflict?: boolean;
  mergeState?: MergeState;
  isReviewRequested?: boolean;
  isQueued?: boolean;
  /** The last time that the merge queue threw it out. */
  removalId?: string;
  hasStrangersCode?: true;
  /** The ticket of the latest read of each part that was applied. */
  reads: { whole: number; checks: number; merge?: number };
}

export function emptySnapshot(address: Address): Snapshot {
  return { fields: { address }, times: {}, comments: [], reviews: {}, reads: { whole: 0, checks: 0 } };
}

const prose = (text: string): string => text.replaceAll('\r\n', '\n').trim();
const itself = <Value>(value: Value): Value => value;

/** What it takes for a field to have changed. Renaming a repository, label, team or state changes no artifact. */
const comparedParts: { [Name in keyof Fields]: (value: Fields[Name]) => unknown } = {
  address: () => undefined,
  state: ({ state, gone, workflowState }) => [state, gone, workflowState?.id],
  title: prose,
  body: prose,
  labels: (labels) => labels.map(({ id }) => id).sort(),
  team: ({ id }) => id,
  head: itself,
  base: itself,
  draft: itself,
};

export const fieldNames = Object.keys(comparedParts) as (keyof Fields)[];

export function comparisonKey<Name extends keyof Fields>(name: Name, fields: Partial<Fields>): string | undefined {
  const value: Fields[Name] | undefined = fields[name];
  return value === undefined ? undefined : stringify(comparedParts[name](value));
}

/** Head, verdict, and the runs that keep it from a pass. */
export function comparisonKeyOfChecks(checks: Checks | undefined): string {
  if (!checks || checks.state === 'none') return 'none';
  const failing = checks.checks.filter(({ state }) => state === 'failure');
  return [checks.headSha, checks.state, ...[...failing, ...cancelledOnly(checks)].map(({ id }) => id).sort()].join(' ');
}

/** The same for the same artifact, by whatever way and in whatever order it came to be known. */
export function revisionOf({ fields, comments, reviews, checks, conflict = false, ...rest }: Snapshot): string {
  return digest({
    fields: Object.fromEntries(fieldNames.map((name) => [name, comparisonKey(name, fields)])),
    comments,
    reviews: Object.fromEntries(Object.entries(reviews).map(([id, { verdict }]) => [id, verdict])),
    checks: comparisonKeyOfChecks(checks),
    conflict,
    // Left out unless they are set, so that a revision of an earlier release stays as it was.
    ...(rest.mergeState === 'behind' && { behind: true }),
    ...(rest.removalId && { removalId: rest.removalId }),
  });
}

/** A fork's own workflow files name its jobs. */
export function unnamedIfStrangers({ hasStrangersCode }: Snapshot, checks: Checks | undefined): Checks | undefined {
  if (!checks || !hasStrangersCode) return checks;
  return { ...checks, checks: checks.checks.map((check) => ({ ...check, name: withheldText })) };
}
