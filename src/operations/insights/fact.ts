import type { WaitReason } from '../../platform/shared/insights.js';

/** In milliseconds since 1970. `until` is not included. */
export interface Span {
  since: number;
  until: number;
}

export interface Spending {
  turns: number;
  turnsWithoutCost: number;
  costUsd: number | null;
}

/** Something that happened in a topic, and that a figure counts. */
export type Fact = {
  topicId: string;
  agent: string;
  /** A pull request's own, or else all of the topic's. */
  repos: string[];
  /** In milliseconds since 1970. For a wait, its start. */
  at: number;
} & (
  | { kind: 'taken' | 'closed' }
  // `seconds` run from the topic's start. They are null if that came later, or for an opening that was not the first.
  | { kind: 'opened'; seconds: number | null }
  | ({ kind: 'merged'; seconds: number | null; followsMerge: boolean } & Spending)
  | ({ kind: 'spent' } & Spending)
  | { kind: 'waited'; reason: WaitReason; until: number }
);

export type FactOf<Kind extends Fact['kind']> = Fact & { kind: Kind };
