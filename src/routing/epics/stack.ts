// The rules of building a child on top of its blocker's pull request.

import { inlineCode } from '../../platform/text.js';
import { isDone, livePulls } from './done.js';
import type { Start } from './epic.js';
import { type GraphNode, IssueGraph, type Stack } from './graph.js';

/** With a second blocker, the first one's branch could lack what that has merged. */
export function baseFor(graph: IssueGraph, { stackCheck }: GraphNode, blockerIds: string[]): Start['on'] {
  const blocker = blockerIds.length === 1 ? graph.get(blockerIds[0] ?? '') : undefined;
  const [pull, ...others] = blocker ? livePulls(blocker) : [];
  if (!blocker || !pull?.isGreen || others.length > 0) return undefined;
  if (blocker.issue.state !== 'open' || blocker.topic?.stoppedBy || blocker.topic?.isParked) return undefined;
  const isRuledOut = stackCheck?.pull === pull.name && stackCheck.branch === null;
  return isRuledOut ? undefined : { issueId: blocker.issue.id, pull };
}

export interface Restack {
  node: GraphNode;
  from: Stack;
  /** Null if it no longer rests on any pull request of the epic's. */
  to: Stack | null;
  /** The branch that its pull request is to go into. */
  base: string;
  why: 'moved' | 'merged' | 'dropped';
}

/** The children whose base has changed. Each waits until the one below it has restacked and pushed. */
export function dueRestacks(graph: IssueGraph): Restack[] {
  return graph.members.flatMap((node) => {
    const restack = restackOf(graph, node);
    const below = restack && graph.get(restack.from.issueId);
    const isEarly = restack?.why === 'moved' && below && (below.topic?.hasWork || restackOf(graph, below));
    return restack && !isEarly && node.start === 'made' ? restack : [];
  });
}

function restackOf(graph: IssueGraph, node: GraphNode): Restack | undefined {
  const from = node.stack;
  const below = from && graph.get(from.issueId);
  const pull = below?.pulls.find(({ name }) => name === from?.pull);
  if (!from || !below || !pull?.head || !pull.base) return undefined;
  if (pull.state === 'open')
    return pull.head === from.head
      ? undefined
      : { node, from, to: { ...from, head: pull.head }, base: from.branch, why: 'moved' };

  // Until a person decides, one that was closed may be opened again.
  if (pull.state === 'closed' && !below.isSkipped && !isDone(graph, below)) return undefined;
  const to = below.stack?.branch === pull.base ? below.stack : null;
  return { node, from, to, base: pull.base, why: pull.state === 'merged' ? 'merged' : 'dropped' };
}

/** What the child's agent is told. */
export function restackWords({ from, to, base, why }: Restack): string {
  const what = {
    moved: `has moved to ${to?.head}`,
    merged: `has been merged into ${inlineCode(base)}`,
    dropped: 'was closed without a merge, and the epic goes on without it',
  }[why];
  const onto = why === 'moved' ? to?.head : `the tip of ${inlineCode(base)}`;
  return (
    `Your branch is on top of ${from.pull}, which ${what}. Restack it: fetch, move only your own commits onto ${onto} ` +
    `(\`git rebase --onto NEW_BASE ${from.head}\`), run the tests, and push with \`--force-with-lease\`. ` +
    'If your branch is there already, there is nothing to do.'
  );
}
