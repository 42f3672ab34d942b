// Decides, from rows alone, how an epic stands and what it starts next.

import { clears, type Progress, progressOf } from './child.js';
import { stillBlocks } from './done.js';
import { compareNames, findCycle, type GraphNode, IssueGraph, mostChildren, type Pull } from './graph.js';
import { baseFor } from './stack.js';

export interface EpicTerms {
  concurrency: number;
  stacks: boolean;
  isStopped: boolean;
  /** Why nothing new may start, such as a spent budget. */
  hold?: string;
}

export interface ChildDecision extends Progress {
  id: string;
  /** All that blocks it, and those of them that it still waits for. */
  blockerIds: string[];
  waitsFor: string[];
}

export interface Start {
  id: string;
  /** The blocker on whose pull request it is to be built. */
  on?: { issueId: string; pull: Pull };
}

export interface EpicDecision {
  /** Each after its blockers, and otherwise by priority. */
  children: ChildDecision[];
  refusal?: string;
  /** Why nothing new starts, until a person mends it. */
  hold?: string;
  starts: Start[];
  /** Those about which a person is asked whether to go on without them. */
  inDoubt: string[];
  isFinished: boolean;
}

const takesPlace = ({ state }: Progress): boolean => ['working', 'in_review', 'stopped'].includes(state);

export function decideEpic(graph: IssueGraph, terms: EpicTerms): EpicDecision {
  const { state = 'open' } = graph.get(graph.rootId)?.issue ?? {};
  if (graph.members.length > mostChildren) {
    const refusal = `An epic can have ${mostChildren} sub-issues, and ${graph.nameOf(graph.rootId)} has more. Split it.`;
    return { children: [], refusal, hold: refusal, starts: [], inDoubt: [], isFinished: state === 'completed' };
  }
  const progressById = new Map(graph.members.map((node) => [node.issue.id, progressOf(graph, node)]));
  const blocks = (id: string): boolean =>
    progressById.has(id) ? !clears(progressById.get(id)) : stillBlocks(graph, id);
  const refusal = refuseCycle(graph, (id) => blocks(id) && progressById.get(id)?.state !== 'cancelled');
  const hold =
    refusal ?? (state === 'cancelled' || state === 'removed' ? `The parent is ${state}. Reopen it.` : terms.hold);

  const starts: Start[] = [];
  const busy = [...progressById.values()].filter((progress) => progress && takesPlace(progress)).length;
  const children = graph.members.toSorted(byPriority).map((node): ChildDecision => {
    const { id } = node.issue;
    const blockerIds = graph.blockersOf(node);
    const progress = progressById.get(id);
    if (progress) return { id, blockerIds, waitsFor: [], ...progress };

    const waitsFor = blockerIds.filter(blocks);
    const on = terms.stacks && waitsFor.length > 0 ? baseFor(graph, node, blockerIds) : undefined;
    if (waitsFor.length > 0 && !on) {
      const reason = `It waits for ${waitsFor.map((one) => graph.nameOf(one)).join(', ')}.`;
      return { id, blockerIds, waitsFor, state: 'blocked', reason };
    }
    const isFull = busy + starts.length >= terms.concurrency;
    const isHeld = terms.isStopped || hold !== undefined || state === 'completed';
    const why =
      (isHeld && 'The epic starts nothing now.') ||
      (isFull && `It waits its turn: the epic works on ${terms.concurrency} at once.`);
    if (!why) starts.push({ id, on });
    return { id, blockerIds, waitsFor: [], state: 'queued', reason: why || 'It starts next.' };
  });

  const isOver = (node: GraphNode): boolean => {
    const progress = progressById.get(node.issue.id);
    // A parent that no longer waits for anything has only cancelled sub-issues left.
    return clears(progress) || progress?.state === 'cancelled' || progress?.state === 'parent';
  };
  return {
    children: inOrder(graph, children),
    refusal,
    hold,
    starts,
    inDoubt: children.filter((child) => isInDoubt(graph, child, children)).map(({ id }) => id),
    isFinished: graph.members.every(isOver) || state === 'completed',
  };
}

function byPriority({ issue: a }: GraphNode, { issue: b }: GraphNode): number {
  return a.priority - b.priority || a.position - b.position || compareNames(a.identifier, b.identifier);
}

/** An issue waits for its blockers, and a parent for its sub-issues. A ring through a finished issue holds nothing. */
function refuseCycle(graph: IssueGraph, isOpen: (id: string) => boolean): string | undefined {
  const memberIds = new Set(graph.members.map(({ issue }) => issue.id));
  const cycle = findCycle([...memberIds].filter(isOpen), (id) => {
    const node = graph.get(id);
    const isInside = memberIds.has(id) || id === graph.rootId;
    const blockerIds = node && isInside ? graph.blockersOf(node) : (node?.issue.blockerIds ?? []);
    return [...blockerIds, ...(isInside ? graph.childrenOf(id) : []).map(({ issue }) => issue.id)].filter(isOpen);
  });
  const names = cycle && [...cycle, ...cycle.slice(0, 1)].map((id) => graph.nameOf(id));
  return names && `These issues wait for each other: ${names.join(' → ')}. Remove one of the links.`;
}

/** A person who cancels an issue that holds nothing has already decided. */
function isInDoubt(graph: IssueGraph, { id, state }: ChildDecision, all: ChildDecision[]): boolean {
  return graph.get(id)?.issue.state === 'cancelled' && state === 'cancelled'
    ? heldBy(graph, id, all).length > 0
    : state === 'failed';
}

/** Those that wait for the child itself, for a parent of it, or for what is under it. */
export function heldBy(graph: IssueGraph, id: string, all: ChildDecision[]): ChildDecision[] {
  const node = graph.get(id);
  const affected = node ? [node, ...graph.ancestorsOf(node), ...graph.descendantsOf(id)] : [];
  return all.filter(({ waitsFor }) => affected.some(({ issue }) => waitsFor.includes(issue.id)));
}

function inOrder(graph: IssueGraph, children: ChildDecision[]): ChildDecision[] {
  const left = new Map(children.map((child) => [child.id, child]));
  function take(id: string): ChildDecision[] {
    const child = left.get(id);
    if (!child) return [];
    left.delete(id);
    const below = graph.childrenOf(id).toSorted(byPriority);
    return [...[...child.blockerIds, ...below.map(({ issue }) => issue.id)].flatMap(take), child];
  }
  return children.flatMap(({ id }) => take(id));
}
