// Decides the state of one sub-issue, as far as that does not depend on its blockers.

import type { ChildState } from '../../platform/shared/epic.js';
import { inlineCode } from '../../platform/text.js';
import { type GraphNode, isDone, IssueGraph, livePulls } from './graph.js';

export interface Standing {
  state: ChildState;
  reason: string;
}

/** Undefined for one that the epic has yet to start. `isStopped` is said of the epic. */
export function standingOf(graph: IssueGraph, node: GraphNode, isStopped: boolean): Standing | undefined {
  const { issue, start } = node;
  if (isDone(node))
    return {
      state: 'done',
      reason: issue.state === 'completed' ? 'It is completed.' : 'Its pull requests are merged.',
    };

  const above = start === 'none' ? graph.ancestorsOf(node).slice(0, -1) : [];
  const line = [node, ...above.filter((one) => !isDone(one))];
  const subject = (one: GraphNode): string => (one === node ? 'It' : `Its parent ${one.issue.identifier}`);
  const skipped = line.find(({ isSkipped }) => isSkipped);
  if (skipped) return { state: 'skipped', reason: `${subject(skipped)} was left out by a person.` };
  const cancelled = line.find((one) => one.issue.state === 'cancelled');
  if (cancelled) return { state: 'cancelled', reason: `${subject(cancelled)} was cancelled.` };

  const children = graph.childrenOf(issue.id);
  const hasOwnWork = start === 'asked' || node.topic?.hasWork || node.pulls.some(({ state }) => state === 'open');
  if (children.length > 0 && !(start !== 'none' && hasOwnWork)) {
    const isClear = children.every((child) => clears(standingOf(graph, child, isStopped))) && !hasOwnWork;
    return isClear
      ? { state: 'done', reason: 'Its sub-issues are done.' }
      : { state: 'parent', reason: 'It is done when its sub-issues are.' };
  }
  if (start !== 'none') return standingOfStarted(node, isStopped);

  const taken = line.find((one) => one.start === 'none' && (one.issue.takenBy !== null || one.isTakenElsewhere));
  if (!taken) return undefined;
  const by =
    taken.issue.takenBy === null ? 'was started apart from this epic' : `is with ${inlineCode(taken.issue.takenBy)}`;
  return { state: 'taken', reason: `${subject(taken)} ${by}.` };
}

/** Whether what it blocks may start. */
export function clears(standing: Standing | undefined): boolean {
  return standing?.state === 'done' || standing?.state === 'skipped';
}

function standingOfStarted(node: GraphNode, isEpicStopped: boolean): Standing {
  const { start, refusal, topic } = node;
  const pulls = livePulls(node);
  const open = pulls.filter(({ state }) => state === 'open');
  const closed = pulls.find(({ state }) => state === 'closed');
  const cases: [holds: unknown, ChildState, reason: string][] = [
    [start === 'asked' && refusal, 'failed', `No session could be opened for it. ${refusal}`],
    [isEpicStopped && (start === 'asked' || topic?.isStopped), 'stopped', 'It was stopped with the epic.'],
    [start === 'asked', 'working', 'Its session is being opened.'],
    [topic?.isStopped, 'failed', 'A person stopped it. A reply there resumes it.'],
    [topic?.isAsking, 'working', 'Its agent has asked a question.'],
    [topic?.hasWork && topic.wait, 'working', `It has to wait: ${inlineCode(topic?.wait ?? '')}`],
    [topic?.hasWork, 'working', 'Its agent has work in hand.'],
    [topic?.isParked, 'failed', 'Its agent could not finish, so its work is parked.'],
    [open.length > 0, 'in_review', open.map(({ name, readiness }) => `${name}: ${readiness}.`).join(' ')],
    [closed, 'failed', `${closed?.name} was closed without a merge.`],
    [pulls.length > 0, 'in_review', `It was merged into ${node.stack?.pull}, which has yet to be merged.`],
  ];
  const idle = 'Its agent has answered with no pull request. Complete the issue, or write to the agent.';
  const [, state = 'in_review', reason = idle] = cases.find(([holds]) => holds) ?? [];
  return { state, reason };
}
