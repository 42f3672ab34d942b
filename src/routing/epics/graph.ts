// An issue with its sub-issues and their blockers, and how they hang together.

import type { GraphIssue } from '../../providers/issue-graph.js';

export const mostChildren = 200;

export interface Pull {
  name: string;
  url: string;
  repo: string;
  number: number;
  state: 'open' | 'closed' | 'merged';
  head: string | null;
  base: string | null;
  /** When it was merged or closed, in epoch milliseconds. */
  endedAt: number | null;
  /** In words, while it is open. */
  readiness: string | null;
  /** Its checks have passed, it has no conflict, and its agent is not changing it. */
  isGreen: boolean;
}

/** The pull request that a child's branch is on top of, as the child's agent last heard of it. */
export interface Stack {
  issueId: string;
  pull: string;
  repo: string;
  branch: string;
  head: string;
}

export interface ChildTopic {
  id: string;
  /** `epic`: with its epic, whose resume lifts that. */
  stoppedBy: 'person' | 'epic' | null;
  isParked: boolean;
  hasWork: boolean;
  isAsking: boolean;
  /** The reason of the wait that holds its work. */
  wait: string | null;
}

export interface GraphNode {
  issue: GraphIssue;
  /** `asked`: this epic has decided to start it, and its prompt has yet to be delivered. */
  start: 'none' | 'asked' | 'made';
  /** Someone has delegated it, or another epic has started it. */
  isTakenElsewhere: boolean;
  isSkipped: boolean;
  refusal: string | null;
  topic: ChildTopic | null;
  /** Oldest first. */
  pulls: Pull[];
  stack: Stack | null;
  /** A null branch: it cannot go on top of that pull request. */
  stackCheck: { pull: string; branch: string | null } | null;
}

const collator = new Intl.Collator('en', { numeric: true });
/** ENG-9 comes before ENG-10. */
export const compareNames = (a: string, b: string): number => collator.compare(a, b);

export class IssueGraph<Node extends GraphNode = GraphNode> {
  readonly #nodes: Map<string, Node>;
  readonly #children = new Map<string | null, Node[]>();
  /** The root's sub-issues at any depth, each after its parent. */
  readonly members: Node[];

  constructor(
    readonly rootId: string,
    readonly nodes: Node[],
  ) {
    this.#nodes = new Map(nodes.map((node) => [node.issue.id, node]));
    for (const node of nodes.filter(({ issue }) => issue.state !== 'removed' && issue.id !== rootId))
      this.#children.set(node.issue.parentId, [...this.childrenOf(node.issue.parentId), node]);
    this.members = this.descendantsOf(rootId);
  }

  get(id: string): Node | undefined {
    return this.#nodes.get(id);
  }

  nameOf(id: string): string {
    return this.get(id)?.issue.identifier ?? id;
  }

  childrenOf(id: string | null): Node[] {
    return this.#children.get(id) ?? [];
  }

  /** For the root or a member. */
  descendantsOf(id: string): Node[] {
    return this.childrenOf(id).flatMap((child) => [child, ...this.descendantsOf(child.issue.id)]);
  }

  /** For a member: its parent first, and the root last. */
  ancestorsOf({ issue }: Node): Node[] {
    const parent = issue.id === this.rootId || issue.parentId === null ? undefined : this.get(issue.parentId);
    return parent ? [parent, ...this.ancestorsOf(parent)] : [];
  }

  /** A member's own and its ancestors'. People often mark a parent as blocked by its sub-issues, which holds none of them. */
  blockersOf(node: Node): string[] {
    const inherited = this.ancestorsOf(node).flatMap(({ issue }) => {
      const below = issue.blockerIds.length > 0 ? this.descendantsOf(issue.id) : [];
      return issue.blockerIds.filter((id) => !below.some((one) => one.issue.id === id));
    });
    return this.byName(new Set([...node.issue.blockerIds, ...inherited])).filter(
      (id) => this.get(id)?.issue.state !== 'removed',
    );
  }

  byName(ids: Iterable<string>): string[] {
    return [...ids].sort((a, b) => compareNames(this.nameOf(a), this.nameOf(b)));
  }
}

/** A ring of IDs in which each waits for the next, if there is one. */
export function findCycle(ids: string[], waitsFor: (id: string) => string[]): string[] | undefined {
  const cleared = new Set<string>();
  function visit(id: string, path: string[]): string[] | undefined {
    if (path.includes(id)) return path.slice(path.indexOf(id));
    if (cleared.has(id)) return undefined;
    for (const next of waitsFor(id)) {
      const cycle = visit(next, [...path, id]);
      if (cycle) return cycle;
    }
    cleared.add(id);
    return undefined;
  }
  return ids.reduce<string[] | undefined>((found, id) => found ?? visit(id, []), undefined);
}
