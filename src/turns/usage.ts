import type { Usage } from '../conversations/topic.js';

export const usageGroups = ['agent', 'topic', 'model', 'day'] as const;
export type UsageGroup = (typeof usageGroups)[number];

/** The totals of the turns that share an agent, a topic, a model or a day. */
export interface UsageRow extends Usage {
  /** Null for turns whose model is unknown. */
  name: string | null;
  topicId?: string;
  turns: number;
  /** If any turn has no cost, `costUsd` is only a lower bound. */
  turnsWithoutCost: number;
}

export interface UsageQuery {
  by?: UsageGroup;
  /** The start of this month, if left out. */
  since?: string;
  until?: string;
  agent?: string;
}
