// What people are told of an epic. Titles are other people's text.

import { type ChildState, childStates, childStateWords } from '../../platform/shared/epic.js';
import { inlineCode, paragraphs, shorten, totalInDollars } from '../../platform/text.js';
import { mostPlanSteps, type PlanStep } from '../../status/update.js';
import type { Progress } from './child.js';
import type { ChildDecision } from './epic.js';
import { type GraphNode, IssueGraph } from './graph.js';

const stepStatus: Partial<Record<ChildState, PlanStep['status']>> = {
  working: 'inProgress',
  in_review: 'inProgress',
  done: 'completed',
  cancelled: 'canceled',
  skipped: 'canceled',
};

const isSettled = ({ state }: Progress): boolean => ['done', 'cancelled', 'skipped'].includes(state);
export const subIssues = (count: number): string => `${count} sub-issue${count === 1 ? '' : 's'}`;

export function headlineOf(children: Progress[]): string {
  const count = (wanted: ChildState): number => children.filter(({ state }) => state === wanted).length;
  const others = childStates
    .filter((state) => state !== 'done' && state !== 'parent' && count(state) > 0)
    .map((state) => `${count(state)} ${childStateWords[state].toLowerCase()}`);
  return `${[`${count('done')} of ${subIssues(children.length)} done`, ...others].join(', ')}.`;
}

/** A plan has room for a hundred steps, so a larger epic shows those that are under way or next. */
export function planOf(graph: IssueGraph, children: ChildDecision[]): PlanStep[] {
  const rank = (child: ChildDecision): number => (isSettled(child) ? 2 : child.state === 'blocked' ? 1 : 0);
  const room = children.length > mostPlanSteps ? mostPlanSteps - 1 : mostPlanSteps;
  const kept = new Set(children.toSorted((a, b) => rank(a) - rank(b)).slice(0, room));
  const steps = children
    .filter((child) => kept.has(child))
    .map(({ id, state, reason }): PlanStep => {
      const note = ['failed', 'taken', 'blocked'].includes(state) ? ` (${reason})` : '';
      const title = inlineCode(shorten(graph.get(id)?.issue.title ?? '', 200));
      return { content: `${graph.nameOf(id)} ${title}${note}`, status: stepStatus[state] ?? 'pending' };
    });
  const rest = children.filter((child) => !kept.has(child));
  const status = rest.every(isSettled) ? 'completed' : 'pending';
  return rest.length === 0 ? steps : [...steps, { content: `${rest.length} more, shown in Doorsill`, status }];
}

/** `costUsd` is null where no turn reported one. */
export function summaryOf(
  graph: IssueGraph<GraphNode & { costUsd: number | null; hasUnknownCost: boolean }>,
  children: ChildDecision[],
  costUsd: number | null,
): string {
  const root = graph.get(graph.rootId);
  const lines = children.map(({ id, state }) => {
    const node = graph.get(id);
    const pulls = node?.pulls.map((pull) => `[${pull.name}](${pull.url}) ${pull.state}`) ?? [];
    const cost = typeof node?.costUsd === 'number' ? totalInDollars(node.costUsd, node.hasUnknownCost) : [];
    const facts = [childStateWords[state].toLowerCase(), pulls, cost].flat().join(', ');
    return `- ${graph.nameOf(id)} ${inlineCode(shorten(node?.issue.title ?? '', 100))}: ${facts}`;
  });
  return paragraphs(
    `The epic has ended: ${headlineOf(children)}`,
    root?.issue.state === 'completed' && !children.every(isSettled)
      ? `${root.issue.identifier} was completed, so nothing more is started. This is how its sub-issues stood then.`
      : undefined,
    lines.join('\n'),
    costUsd === null
      ? 'No agent reported a cost.'
      : `In all it cost ${totalInDollars(
          costUsd,
          [root, ...graph.members].some((node) => node?.hasUnknownCost),
        )}.`,
  );
}
