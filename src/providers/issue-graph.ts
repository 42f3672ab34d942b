import type { Delegation, OriginEvent } from './origin-event.js';

/** An issue as a step of a plan. It is stored as it is, so a new field must be optional. */
export interface GraphIssue {
  id: string;
  identifier: string;
  title: string;
  url: string;
  /** `removed`: it is deleted, or hidden from the app. */
  state: 'open' | 'completed' | 'cancelled' | 'removed';
  /** The lowest goes first: by priority, and then by its place among its parent's sub-issues. */
  priority: number;
  position: number;
  parentId: string | null;
  hasChildren: boolean;
  blockerIds: string[];
  /** The name of its assignee, or else of its delegate. */
  takenBy: string | null;
  hasEpicLabel: boolean;
}

export type DescribedIssue = GraphIssue & { description: string };

/** Another issue, as an agent sees it beside the one that it reads. */
export interface LinkedIssue {
  identifier: string;
  team: string;
  title: string;
  state: string;
  isOpen: boolean;
}

export interface IssueLinks<Linked = LinkedIssue> {
  parent: Linked | null;
  children: Linked[];
  blockedBy: Linked[];
}

/** How the tracker's issues hang together. Only a call with `timeoutMs` may use the end of the rate limit. */
export interface IssueGraphs {
  /** One for each ID. */
  readIssues(ids: string[], timeoutMs?: number): Promise<DescribedIssue[]>;
  /** It may stop once it has more than `most`. */
  readChildren(parentIds: string[], most: number): Promise<GraphIssue[]>;
  /** Up to 250 of each sort. */
  readLinks(issueId: string): Promise<IssueLinks>;
  /** The prompt of the issue's session, which is opened unless one has begun since `since`. Null if that is a person's. */
  openSession(issueId: string, since: Date | null, by: Delegation['by']): Promise<OriginEvent | null>;
}

/** An issue was made, changed or removed. Workflow histories hold these. */
export interface IssueChange {
  id: string;
  identifier: string | null;
  parentId: string | null;
}
