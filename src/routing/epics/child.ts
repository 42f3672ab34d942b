// Decides the state of one sub-issue, as far as that does not depend on its blockers.

import type { ChildState } from '../../platform/shared/epic.js';
import { inlineCode } from '../../platform/text.js';
import { fateOf, isDone, livePulls } from './done.js';
import { type GraphNode, IssueGraph } from './graph.js';

export interface Progress {
  state: ChildState;
  reason: string;
}

/** Undefined for one that the epic has yet to start. */
export function progressOf(graph: IssueGraph, node: GraphNode): Progress | undefined {
  const { issue, start } = node;
  if (isDone(graph, node))
    return {
      state: 'done',
      reason: issue.state === 'completed' ? 'It is completed.' : 'Its pull requests are merged.',
    };

  const above = start === 'none' ? graph.ancestorsOf(node).slice(0, -1) : [];
  const line = [node, ...above.filter((one) => !isDone(graph, one))];
  const subject = (one: GraphNode): string => (one === node ? 'It' : `Its parent ${one.issue.identifier}`);
  const skipped = line.find(({ isSkipped }) => isSkipped);
  if (skipped) return { state: 'skipped', reason: `${subject(skipped)} was left out by a person.` };
  const cancelled = line.find((one) => one.issue.state === 'cancelled');
  if (cancelled) return { state: 'cancelled', reason: `${subject(cancelled)} was cancelled.` };

  const children = graph.childrenOf(issue.id);
  const hasOwnWork = start === 'asked' || node.topic?.hasWork || node.pulls.some(({ state }) => state === 'open');
  if (children.length > 0 && !(start !== 'none' && hasOwnWork)) {
    const isClear = children.every((child) => clears(progressOf(graph, child))) && !hasOwnWork;
    return isClear
      ? { state: 'done', reason: 'Its sub-issues are done.' }
      : { state: 'parent', reason: 'It is done when its sub-issues are.' };
  }
  // A person who stops the agent and takes the issue has not seen it fail.
  const isTakenBack = issue.takenBy !== null && node.topic?.stoppedBy === 'person';
  const own = (start !== 'none' || node.isTakenElsewhere) && !isTakenBack ? progressOfWork(graph, node) : undefined;
  if (own && (start !== 'none' || own.state === 'failed')) return own;

  const isTaken = (one: GraphNode): boolean =>
    one.start === 'none' && (one.issue.takenBy !== null || one.isTakenElsewhere);
  const taken = isTakenBack || hasOwnWork ? node : line.find(isTaken);
  if (!taken) return undefined;
  const by =
    taken.issue.takenBy === null ? 'was started apart from this epic' : `is with ${inlineCode(taken.issue.takenBy)}`;
  return { state: 'taken', reason: `${subject(taken)} ${by}.` };
}

/** Whether what it blocks may start. */
export function clears(progress: Progress | undefined): boolean {
  return progress?.state === 'done' || progress?.state === 'skipped';
}

function progressOfWork(graph: IssueGraph, node: GraphNode): Progress {
  const { start, refusal, topic } = node;
  const pulls = livePulls(node);
  const open = pulls.filter(({ state }) => state === 'open');
  const lost = pulls.find((pull) => fateOf(graph, pull) === 'lost');
  const how =
    lost?.state === 'closed' ? 'was closed without a merge' : 'was merged into a branch that did not take it further';
  const cases: [holds: unknown, ChildState, reason: string][] = [
    [start === 'asked' && refusal, 'failed', `No session could be opened for it. ${refusal}`],
    [topic?.stoppedBy === 'epic', 'stopped', 'It was stopped with the epic.'],
    [start === 'asked', 'working', 'Its session is being opened.'],
    [topic?.stoppedBy, 'failed', 'A person stopped it. A reply there resumes it.'],
    [topic?.isAsking, 'working', 'Its agent has asked a question.'],
    [topic?.hasWork && topic.wait, 'working', `It has to wait: ${inlineCode(topic?.wait ?? '')}`],
    [topic?.hasWork, 'working', 'Its agent has work in hand.'],
    [topic?.isParked, 'failed', 'Its agent could not finish, so its work is parked.'],
    [open.length > 0, 'in_review', open.map(({ name, readiness }) => `${name}: ${readiness}.`).join(' ')],
    [lost, 'failed', `${lost?.name} ${how}.`],
    [pulls.length > 0, 'in_review', 'It was merged into the branch below it, which has yet to be merged.'],
  ];
  const idle = 'Its agent has answered with no pull request. Complete the issue, or write to the agent.';
  const [, state = 'in_review', reason = idle] = cases.find(([holds]) => holds) ?? [];
  return { state, reason };
}
