// The links between issues, as tools take and give them.

import { z } from 'zod';
import { findLimits } from '../../accounts/agents.js';
import { isAllowed } from '../../accounts/limits.js';
import { Refusal } from '../../platform/failures.js';
import type { IssueLinks, LinkedIssue } from '../../providers/issue-graph.js';
import { trackerName, trackerProvider } from '../../providers/provider.js';
import { parseReference } from '../../providers/reference.js';
import { locateTarget } from '../../subscriptions/locate.js';
import type { ToolCall } from './tool.js';

export const linkedIssue = z.string('Give an issue such as ENG-1.').max(2000);

const shown = z.object({
  identifier: z.string(),
  title: z.string().optional(),
  state: z.string(),
  isOpen: z.boolean(),
});
export const linkFields = {
  parent: shown.nullable().optional(),
  children: z.array(shown).optional(),
  blockedBy: z.array(shown).optional(),
};

/** The IDs of the issues that a new one is to be linked to. The agent's limits hold for them too. */
export async function locateLinks(
  { api, agent }: ToolCall<unknown>,
  { parent, blockedBy = [] }: { parent?: string; blockedBy?: string[] },
): Promise<{ parentId?: string; blockerIds?: string[] }> {
  async function locate(field: string, name: string): Promise<string> {
    const { provider, repo = '', number } = parseReference(name) ?? {};
    if (provider !== trackerProvider || number === undefined)
      throw new Refusal('invalid', `${field}: Give a ${trackerName} issue, such as ENG-1.`);
    try {
      return (await locateTarget(api.db, api.forges, agent, { scope: 'artifact', provider, repo, number })).artifactId;
    } catch (error) {
      throw error instanceof Refusal ? new Refusal(error.kind, error.message.replace(/^\w+:/, `${field}:`)) : error;
    }
  }
  const blockerIds = new Set<string>();
  for (const name of blockedBy) blockerIds.add(await locate('blockedBy', name));
  return {
    ...(parent && { parentId: await locate('parent', parent) }),
    ...(blockerIds.size > 0 && { blockerIds: [...blockerIds] }),
  };
}

/** An issue of a team that is past the agent's limits is shown with no title. */
export async function linksForAgent(
  { api, agent }: ToolCall<unknown>,
  issueId: string,
): Promise<IssueLinks<z.output<typeof shown>>> {
  const limits = await findLimits(api.db, agent.id);
  const show = ({ team, title, ...rest }: LinkedIssue): z.output<typeof shown> =>
    isAllowed(limits, trackerProvider, team) ? { ...rest, title } : rest;
  const { parent, children, blockedBy } = await api.forges.tracker.graphs.readLinks(issueId);
  return { parent: parent && show(parent), children: children.map(show), blockedBy: blockedBy.map(show) };
}
