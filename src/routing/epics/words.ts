// What people and agents are told of an epic. Titles and descriptions are other people's text.

import { quote } from '../../conversations/quote.js';
import { type ChildState, childStates, childStateWords } from '../../platform/shared/epic.js';
import { dollars, inlineCode, paragraphs, shorten } from '../../platform/text.js';
import type { DescribedIssue } from '../../providers/issue-graph.js';
import { providers, trackerProvider } from '../../providers/provider.js';
import type { PlanStep } from '../../status/update.js';
import type { Standing } from './child.js';
import type { ChildDecision } from './epic.js';
import { type GraphNode, isDone, IssueGraph, type Stack } from './graph.js';

const stepStatus: Partial<Record<ChildState, PlanStep['status']>> = {
  working: 'inProgress',
  in_review: 'inProgress',
  done: 'completed',
  cancelled: 'canceled',
  skipped: 'canceled',
};
const mostSteps = 100;

const isSettled = ({ state }: Standing): boolean => ['done', 'cancelled', 'skipped'].includes(state);
export const subIssues = (count: number): string => `${count} sub-issue${count === 1 ? '' : 's'}`;

export function headlineOf(children: Standing[]): string {
  const count = (wanted: ChildState): number => children.filter(({ state }) => state === wanted).length;
  const others = childStates
    .filter((state) => state !== 'done' && state !== 'parent' && count(state) > 0)
    .map((state) => `${count(state)} ${childStateWords[state].toLowerCase()}`);
  return `${[`${count('done')} of ${subIssues(children.length)} done`, ...others].join(', ')}.`;
}

/** A plan has room for a hundred steps, so a larger epic shows those that are under way or next. */
export function planOf(graph: IssueGraph, children: ChildDecision[]): PlanStep[] {
  const rank = (child: ChildDecision): number => (isSettled(child) ? 2 : child.state === 'blocked' ? 1 : 0);
  const room = children.length > mostSteps ? mostSteps - 1 : mostSteps;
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
  graph: IssueGraph<GraphNode & { costUsd: number | null }>,
  children: ChildDecision[],
  costUsd: number | null,
): string {
  const lines = children.map(({ id, state }) => {
    const node = graph.get(id);
    const pulls = node?.pulls.map((pull) => `[${pull.name}](${pull.url}) ${pull.state}`) ?? [];
    const cost = typeof node?.costUsd === 'number' ? dollars(node.costUsd) : [];
    const facts = [childStateWords[state].toLowerCase(), pulls, cost].flat().join(', ');
    return `- ${graph.nameOf(id)} ${inlineCode(shorten(node?.issue.title ?? '', 100))}: ${facts}`;
  });
  return paragraphs(
    `The epic has ended: ${headlineOf(children)}`,
    lines.join('\n'),
    costUsd === null ? 'No agent reported a cost.' : `In all it cost ${dollars(costUsd)}.`,
  );
}

export interface Briefing {
  /** The child's parent first, and the epic last. */
  ancestors: DescribedIssue[];
  blockers: { node: GraphNode; lastReply: string | null }[];
  stack: Stack | null;
}

const briefLimits = { ancestors: 3, description: 20_000, blockers: 20, reply: 2000 };

export function briefOf({ ancestors, blockers, stack }: Briefing): string {
  const from = `@${providers[trackerProvider].bridgeHandle}`;
  // The epic, and those that are nearest.
  const shown = [...ancestors.slice(0, -1).slice(0, briefLimits.ancestors - 1), ...ancestors.slice(-1)].toReversed();
  return paragraphs(
    `This issue is one part of the epic ${shown[0]?.identifier}. Do only this part. ` +
      'What depends on it starts when its pull requests are merged, or the issue is completed.',
    ...shown.map(({ identifier, title, description }) => {
      const text = paragraphs(title, shorten(description, briefLimits.description));
      return `For context, it is under ${identifier}:\n${quote(text, { from })}`;
    }),
    ...blockers.slice(0, briefLimits.blockers).map(({ node, lastReply }) => {
      const pulls = node.pulls.map(({ name, state, url }) => `${name} (${state}): ${url}`);
      const reply = lastReply && `Its agent's last reply:\n${shorten(lastReply, briefLimits.reply)}`;
      const outcome = isDone(node) ? 'is done' : stack ? 'is in review' : 'will not be done, so do not rely on it';
      const text = paragraphs(node.issue.title, pulls.join('\n'), reply);
      return `Its blocker ${node.issue.identifier} ${outcome}:\n${quote(text, {})}`;
    }),
    stack &&
      `Build on ${stack.pull}, which is not merged yet. In ${stack.repo}, your branch begins at ${inlineCode(stack.branch)} ` +
        `(${stack.head}), and your pull request goes into that branch. You will be told when to restack.`,
  );
}
