// Decides whether an issue is done.

import { type GraphNode, IssueGraph, type Pull } from './graph.js';

/** One that was closed no longer counts once a later one in its repository has replaced it. */
export function livePulls({ pulls }: Pick<GraphNode, 'pulls'>): Pull[] {
  return pulls.filter(
    ({ state, repo }, index) => state !== 'closed' || !pulls.slice(index + 1).some((later) => later.repo === repo),
  );
}

/** One that was merged into another of the epic's lands only when that one does, and only if it was in time for that. */
export function fateOf(graph: IssueGraph, pull: Pull, above: Pull[] = []): 'landed' | 'pending' | 'lost' {
  if (pull.state !== 'merged') return pull.state === 'open' ? 'pending' : 'lost';
  const names = graph.nodes.flatMap(({ stackCheck }) => (stackCheck?.branch === pull.base ? stackCheck.pull : []));
  const below = graph.nodes
    .flatMap(({ pulls }) => pulls)
    .find(({ name, repo }) => names.includes(name) && repo === pull.repo);
  if (!below) return 'landed';
  const isTooLate = (below.endedAt ?? Infinity) < (pull.endedAt ?? 0) || above.includes(below);
  return isTooLate ? 'lost' : fateOf(graph, below, [...above, pull]);
}

export function isDone(graph: IssueGraph, node: GraphNode): boolean {
  const pulls = livePulls(node);
  return (
    node.issue.state === 'completed' || (pulls.length > 0 && pulls.every((pull) => fateOf(graph, pull) === 'landed'))
  );
}

/** Whether an issue that is no part of an epic still holds up what it blocks. One that is yet to be read does. */
export function stillBlocks(graph: IssueGraph, id: string): boolean {
  const node = graph.get(id);
  return !node || (node.issue.state === 'open' && !isDone(graph, node));
}
