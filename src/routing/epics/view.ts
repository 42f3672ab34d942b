// An epic, as people see it.

import type { Topic } from '../../conversations/topic.js';
import type { ChildState, EpicState } from '../../platform/shared/epic.js';
import type { GraphIssue } from '../../providers/issue-graph.js';

export interface EpicSummary {
  id: string;
  identifier: string;
  title: string;
  url: string | null;
  topic: Topic;
  state: EpicState;
  /** Null until its sub-issues have been read. */
  headline: string | null;
  /** Why nothing new starts. */
  hold: string | null;
  /** Why a provider could not be called, while Doorsill keeps trying. */
  trouble: string | null;
  costUsd: number | null;
  /** Some turn reported no cost, so `costUsd` is a lower bound. */
  hasUnknownCost: boolean;
  budgetUsd: number | null;
  startedAt: string;
  endedAt: string | null;
}

export interface EpicIssue
  extends Omit<ShownIssue, 'rank'>, Pick<GraphIssue, 'id' | 'identifier' | 'title' | 'url' | 'parentId'> {
  topic: Topic | null;
  /** The pull request that it is on top of. */
  stackedOn: string | null;
  costUsd: number | null;
  /** Some turn reported no cost, so `costUsd` is a lower bound. */
  hasUnknownCost: boolean;
}

export interface Epic extends EpicSummary {
  /** Each after its blockers. */
  issues: EpicIssue[];
}

export interface ShownIssue {
  /** Its place in the order. */
  rank: number;
  state: ChildState;
  reason: string;
  /** It blocks a sub-issue, and is none itself. */
  isOutside: boolean;
  blockerIds: string[];
  waitsFor: string[];
  pulls: { name: string; url: string; state: 'open' | 'closed' | 'merged' }[];
}
