import { randomUUID } from 'node:crypto';
import type { Issue, Relation, Team, User } from './records.js';
import { known, slug, WORKSPACE_URL, type Workspace } from './workspace.js';

export interface NewIssue {
  title?: string;
  description?: string;
  teamKey?: string;
  projectId?: string;
  /** Names. */
  labels?: string[];
  parent?: Issue;
  priority?: number;
}

export interface IssueChanges {
  title?: string;
  description?: string | null;
  /** A state's name, such as `In Progress` or `Done`. */
  state?: string;
  /** Names, replacing the list. */
  labels?: string[];
  teamKey?: string;
  projectId?: string | null;
  sortOrder?: number;
  delegate?: User | null;
  /** A person's name. */
  assignee?: string | null;
  parent?: Issue | null;
  priority?: number;
}

export function createIssue(
  workspace: Workspace,
  fields: NewIssue = {},
  origin?: { id: string; creator: User },
): Issue {
  const project = fields.projectId ? known(workspace.projects, fields.projectId) : null;
  const team = workspace.team(fields.teamKey);
  const number = workspace.nextNumber(team);
  const title = fields.title ?? 'Test issue';
  const stamps = workspace.stamps();
  const issue: Issue = {
    id: origin?.id ?? randomUUID(),
    ...address({ team, number, title }),
    previousIdentifiers: [],
    number,
    title,
    description: fields.description ?? null,
    sortOrder: 0,
    team,
    state: workspace.state(team, 'Todo'),
    project,
    labels: fields.labels?.map((name) => workspace.label(name)) ?? [],
    creator: origin?.creator ?? workspace.person(),
    assignee: null,
    delegate: null,
    parent: fields.parent ?? null,
    priority: fields.priority ?? 0,
    ...stamps,
    addedToTeamAt: stamps.createdAt,
    addedToProjectAt: project && stamps.createdAt,
    archivedAt: null,
    canceledAt: null,
    trashed: null,
    history: [],
  };
  workspace.issues.set(issue.id, issue);
  workspace.issuesAsCreated.set(issue.id, { ...issue });
  return issue;
}

/** By UUID, or by any identifier it has had. */
export function findIssue(workspace: Workspace, id: string): Issue | undefined {
  const isNamed = (issue: Issue): boolean =>
    [issue.identifier, ...issue.previousIdentifiers].includes(id.toUpperCase());
  return workspace.issues.get(id) ?? [...workspace.issues.values()].find(isNamed);
}

export function updateIssue(workspace: Workspace, issue: Issue, changes: IssueChanges, actor: User | null): void {
  const { title = issue.title, description = issue.description, sortOrder = issue.sortOrder } = changes;
  const { projectId = issue.project?.id, delegate = issue.delegate } = changes;
  const { parent = issue.parent, priority = issue.priority, assignee: assigneeName = issue.assignee?.name } = changes;
  const assignee = assigneeName ? workspace.person(assigneeName) : null;
  if (isWithin(parent, issue)) throw new Error(`${issue.identifier} cannot be a sub-issue of itself.`);
  const project = projectId ? known(workspace.projects, projectId) : null;
  const team = workspace.team(changes.teamKey ?? issue.team.key);
  const state = workspace.state(team, changes.state ?? issue.state.name);
  const labels = changes.labels?.map((name) => workspace.label(name)) ?? issue.labels;
  const updatedAt = workspace.tick();

  if (project !== issue.project) issue.addedToProjectAt = project && updatedAt;
  if (team !== issue.team) {
    issue.previousIdentifiers = [...issue.previousIdentifiers, issue.identifier];
    // Skips the old number, which would let a reader that keeps it pass by coincidence.
    const next = workspace.nextNumber(team);
    issue.number = next === issue.number ? workspace.nextNumber(team) : next;
    issue.addedToTeamAt = updatedAt;
  }
  if (state !== issue.state) issue.canceledAt = state.type === 'canceled' ? updatedAt : null;
  const added = labels.filter((label) => !issue.labels.includes(label));
  // Written after the change, so its time is not the one in the webhook.
  const entry = {
    id: randomUUID(),
    actor,
    addedLabels: added.length > 0 ? added : null,
    fromDelegate: delegate === issue.delegate ? null : issue.delegate,
    toDelegate: delegate === issue.delegate ? null : delegate,
    toState: state === issue.state ? null : state,
    ...workspace.stamps(),
  };
  issue.history = [...issue.history, entry];
  Object.assign(issue, { title, description, sortOrder, project, team, state, labels, delegate, updatedAt });
  Object.assign(issue, { assignee, parent, priority }, address(issue));
}

export function isWithin(issue: Issue | null, ancestor: Issue): boolean {
  return issue !== null && (issue === ancestor || isWithin(issue.parent, ancestor));
}

/** It changes neither issue, and no webhook tells of it. */
export function addRelation(workspace: Workspace, fields: Omit<Relation, 'createdAt' | 'updatedAt'>): Relation {
  const relation = { ...fields, ...workspace.stamps() };
  workspace.relations.set(relation.id, relation);
  return relation;
}

function address(issue: { team: Team; number: number; title: string }): { identifier: string; url: string } {
  const identifier = `${issue.team.key}-${issue.number}`;
  return { identifier, url: `${WORKSPACE_URL}/issue/${identifier}/${slug(issue.title)}` };
}
