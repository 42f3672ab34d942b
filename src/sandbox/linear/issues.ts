import { randomUUID } from 'node:crypto';
import type { Issue, Team } from './records.js';
import { known, slug, WORKSPACE_URL, type Workspace } from './workspace.js';

export interface NewIssue {
  title?: string;
  description?: string;
  teamKey?: string;
  projectId?: string;
}

export function createIssue(workspace: Workspace, fields: NewIssue = {}): Issue {
  const project = fields.projectId ? known(workspace.projects, fields.projectId) : null;
  const team = workspace.team(fields.teamKey);
  const number = workspace.nextNumber(team);
  const title = fields.title ?? 'Test issue';
  const stamps = workspace.stamps();
  const issue: Issue = {
    id: randomUUID(),
    ...address({ team, number, title }),
    previousIdentifiers: [],
    number,
    title,
    description: fields.description ?? null,
    sortOrder: 0,
    team,
    state: workspace.state(team, 'Todo'),
    project,
    labels: [],
    creator: workspace.person(),
    ...stamps,
    addedToTeamAt: stamps.createdAt,
    addedToProjectAt: project && stamps.createdAt,
    archivedAt: null,
    trashed: null,
  };
  workspace.issues.set(issue.id, issue);
  return issue;
}

function address(issue: { team: Team; number: number; title: string }): { identifier: string; url: string } {
  const identifier = `${issue.team.key}-${issue.number}`;
  return { identifier, url: `${WORKSPACE_URL}/issue/${identifier}/${slug(issue.title)}` };
}
