import { type GraphNode, IssueGraph, type Pull } from '../../src/routing/epics/graph.js';

export const idle = { id: 'topic', stoppedBy: null, isParked: false, hasWork: false, isAsking: false, wait: null };

export function pull(state: Pull['state'], fields: Partial<Pull> = {}): Pull {
  const { repo = 'acme/shop', number = 1 } = fields;
  const named = { name: `${repo}#${number}`, url: `https://github.com/${repo}/pull/${number}`, repo, number };
  return {
    ...named,
    state,
    head: 'h1',
    base: 'main',
    endedAt: null,
    readiness: 'waiting for checks',
    isGreen: false,
    ...fields,
  };
}

/** An open sub-issue of `root` that nobody has started, unless the fields say otherwise. */
export function node(id: string, issue: Partial<GraphNode['issue']> = {}, fields: Partial<GraphNode> = {}): GraphNode {
  const links = { parentId: 'root', hasChildren: false, blockerIds: [], takenBy: null, hasEpicLabel: false };
  return {
    issue: { id, identifier: id, title: id, url: '', state: 'open', priority: 5, position: 0, ...links, ...issue },
    start: 'none',
    isTakenElsewhere: false,
    isSkipped: false,
    refusal: null,
    topic: null,
    pulls: [],
    stack: null,
    stackCheck: null,
    ...fields,
  };
}

export function graphOf(nodes: GraphNode[], root: Partial<GraphNode['issue']> = {}): IssueGraph {
  return new IssueGraph('root', [node('root', { parentId: null, ...root }), ...nodes]);
}
