// What a child's agent is told of its epic.

import { isAllowed, type Limits } from '../../accounts/limits.js';
import { quote } from '../../conversations/quote.js';
import { inlineCode, paragraphs, shorten } from '../../platform/text.js';
import type { DescribedIssue, GraphIssue } from '../../providers/issue-graph.js';
import { providers, trackerProvider } from '../../providers/provider.js';
import { progressOf } from './child.js';
import { isDone } from './done.js';
import { type GraphNode, IssueGraph, type Stack } from './graph.js';

export interface Briefing {
  /** The child's parent first, and the epic last. */
  ancestors: DescribedIssue[];
  blockers: { node: GraphNode; lastReply: string | null }[];
  stack: Stack | null;
}

/** It is made before the child is routed, so each other issue's text is kept with that issue's team. */
export interface Brief {
  parts: { said: string; about?: { team: string; text: string } }[];
}

const limits = { ancestors: 3, description: 20_000, blockers: 20, reply: 2000 };

export function briefOf(graph: IssueGraph, { ancestors, blockers, stack }: Briefing): Brief {
  const about = ({ identifier, title }: GraphIssue, ...more: (string | null)[]): Brief['parts'][number]['about'] => ({
    team: identifier.replace(/-\d+$/, ''),
    text: paragraphs(title, ...more),
  });
  // The epic, and those that are nearest.
  const shown = [...ancestors.slice(0, -1).slice(0, limits.ancestors - 1), ...ancestors.slice(-1)].toReversed();
  const opening =
    `This issue is one part of the epic ${graph.nameOf(graph.rootId)}. Do only this part. ` +
    'What depends on it starts when its pull requests are merged, or the issue is completed.';
  const stacking =
    stack &&
    `Build on ${stack.pull}, which is not merged yet. In ${stack.repo}, your branch begins at ${inlineCode(stack.branch)} ` +
      `(${stack.head}), and your pull request goes into that branch. You will be told when to restack.`;
  const parts = [
    { said: opening },
    ...shown.map((issue) => ({
      said: `For context, it is under ${issue.identifier}.`,
      about: about(issue, shorten(issue.description, limits.description)),
    })),
    ...blockers.slice(0, limits.blockers).map(({ node, lastReply }) => {
      const pulls = node.pulls.map(({ name, state, url }) => `${name} (${state}): ${url}`);
      const reply = lastReply && `Its agent's last reply:\n${shorten(lastReply, limits.reply)}`;
      const isFinished =
        isDone(graph, node) || (graph.members.includes(node) && progressOf(graph, node)?.state === 'done');
      const outcome = isFinished ? 'is done' : stack ? 'is in review' : 'will not be done, so do not rely on it';
      return {
        said: `Its blocker ${node.issue.identifier} ${outcome}.`,
        about: about(node.issue, pulls.join('\n'), reply),
      };
    }),
    ...(stacking ? [{ said: stacking }] : []),
  ];
  return { parts };
}

/** Leaves out the text of each issue whose team is past the agent's limits. */
export function briefText({ parts }: Brief, agentLimits: Limits): string {
  const from = `@${providers[trackerProvider].bridgeHandle}`;
  const mayRead = (team: string): boolean => isAllowed(agentLimits, trackerProvider, team);
  return paragraphs(
    ...parts.map(({ said, about }) =>
      about && mayRead(about.team) ? `${said}\n${quote(about.text, { from })}` : said,
    ),
  );
}
