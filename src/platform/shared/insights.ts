// The figures of insights, with the words in which the API, the CLI and the web app explain them.

export const figures = {
  workTaken: {
    label: 'Work taken',
    unit: 'count',
    counted:
      'Topics in which an agent began its first turn. One that was handed off counts for each agent, and once in all.',
  },
  pullRequestsOpened: {
    label: 'PRs opened',
    unit: 'count',
    counted: "Topics' own pull requests, by when they were opened. Each counts for the agent that opened or linked it.",
  },
  pullRequestsMerged: {
    label: 'PRs merged',
    unit: 'count',
    counted: "Topics' own pull requests, by when they were merged, whenever they were opened.",
  },
  pullRequestsClosed: {
    label: 'PRs closed',
    unit: 'count',
    counted: "Topics' own pull requests that were closed with no merge and are still closed, by when they were closed.",
  },
  secondsToFirstPullRequest: {
    label: 'Time to first PR',
    unit: 'seconds',
    counted: 'The median time from the start of a topic to its first pull request, of those opened in the period.',
  },
  secondsToMerge: {
    label: 'Time to merge',
    unit: 'seconds',
    counted: 'The median time from the start of a topic to the merge, of pull requests merged in the period.',
  },
  secondsWaitingForPeople: {
    label: 'Waiting for people',
    unit: 'seconds',
    counted:
      'The time that each topic waited for an answer, for a review or merge, or for release when parked, at its cap or ' +
      'over its budget, added up. Waits that overlap in a topic count once, and only the part within the period counts.',
  },
  turnsPerMerge: {
    label: 'Turns per merge',
    unit: 'count',
    counted:
      "The mean over pull requests merged in the period. Each has all of its topic's turns since the merge before it, " +
      'failed ones and those from before the period too.',
  },
  costPerMergeUsd: {
    label: 'Cost per merge',
    unit: 'usd',
    counted:
      "The mean over pull requests merged in the period. Each has what was reported for its topic's turns since the " +
      'merge before it. Work that led to no merge is left out.',
  },
  costUsd: {
    label: 'Total cost',
    unit: 'usd',
    counted: 'What agents reported for all turns that began in the period, whether or not they led to a merge.',
  },
} as const;

export type FigureName = keyof typeof figures;
export const figureNames = Object.keys(figures) as FigureName[];

export const waitReasons = ['answer', 'review', 'release'] as const;
export type WaitReason = (typeof waitReasons)[number];

/** Null is unknown, or an average of nothing. */
export interface Figures extends Record<FigureName, number | null> {
  /** These can overlap, so they may add up to more than the whole. */
  secondsWaitingFor: Record<WaitReason, number | null>;
  /** The figures that leave out something that was not reported or recorded. */
  lowerBounds: FigureName[];
}

/** As a filter: topics that have no repository. */
export const withoutRepo = 'none';

export type InsightsQuery = { since?: string; until?: string; agent?: string; repo?: string };

export interface Period {
  since: string;
  /** Not included. */
  until: string;
}

export interface Insights extends Period {
  total: Figures;
  byAgent: (Figures & { agent: string })[];
  byRepo: (Figures & { repo: string | null })[];
  /** Days of UTC, or runs of whole weeks if the period is long. */
  series: (Figures & Period)[];
}

export type InsightTopicsQuery = InsightsQuery & { figure: FigureName; limit?: number; offset?: number };

export interface InsightTopics {
  /** Each with the figures of that topic alone. */
  topics: (Figures & { id: string; name: string; title: string | null; agents: string[] })[];
  /** Of all pages. */
  count: number;
}
