import { createHash } from 'node:crypto';
import { stringify } from 'safe-stable-stringify';
import type { Address, Checks, Fields, ReadPart, Verdict } from './artifact.js';

export interface Snapshot {
  fields: Partial<Fields> & { address: Address };
  times: Partial<Record<keyof Fields, number>>;
  /** Sorted IDs. They only grow, as the reviews do. */
  comments: string[];
  reviews: Record<string, { verdict: Verdict; author: string; at: number }>;
  checks?: Checks;
  conflict?: boolean;
  hasStrangersCode?: true;
  /** The ticket of the latest read of each part that was applied. */
  reads: Record<ReadPart, number>;
}

export function emptySnapshot(address: Address): Snapshot {
  return { fields: { address }, times: {}, comments: [], reviews: {}, reads: { whole: 0, checks: 0 } };
}

const prose = (text: string): string => text.replaceAll('\r\n', '\n').trim();
const itself = <Value>(value: Value): Value => value;

/** What it takes for a field to have changed. Renaming a repository, label, team or state changes no artifact. */
const essences: { [Name in keyof Fields]: (value: Fields[Name]) => unknown } = {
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

export const fieldNames = Object.keys(essences) as (keyof Fields)[];

export function essenceOf<Name extends keyof Fields>(name: Name, fields: Partial<Fields>): string | undefined {
  const value: Fields[Name] | undefined = fields[name];
  return value === undefined ? undefined : stringify(essences[name](value));
}

/** Head, verdict and failing runs. */
export function essenceOfChecks(checks: Checks | undefined): string {
  if (!checks || checks.state === 'none') return 'none';
  const failing = checks.checks.filter(({ state }) => state === 'failure').map(({ id }) => id);
  return [checks.headSha, checks.state, ...failing.sort()].join(' ');
}

/** The same for the same artifact, by whatever way and in whatever order it came to be known. */
export function revisionOf({ fields, comments, reviews, checks, conflict = false }: Snapshot): string {
  return digest({
    fields: Object.fromEntries(fieldNames.map((name) => [name, essenceOf(name, fields)])),
    comments,
    reviews: Object.fromEntries(Object.entries(reviews).map(([id, { verdict }]) => [id, verdict])),
    checks: essenceOfChecks(checks),
    conflict,
  });
}

/** SHA-256 of canonical JSON. */
export function digest(value: object): string {
  return createHash('sha256')
    .update(stringify(value) ?? '')
    .digest('hex');
}
