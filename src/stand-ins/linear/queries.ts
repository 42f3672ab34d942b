import { connection, type ConnectionArguments, type Listed } from './connection.js';
import { found } from './errors.js';
import { findIssue } from './issues.js';
import {
  activityViews,
  commentView,
  issueView,
  notificationView,
  projectView,
  sessionView,
  teamView,
  userView,
} from './views.js';
import type { Workspace } from './workspace.js';

type View<Entity> = (workspace: Workspace, record: Entity) => object;

/** Resolvers for the fields of `Query`. */
export function queries(workspace: Workspace): object {
  function list<Entity extends Listed>(records: Map<string, Entity>, view: View<Entity>) {
    return (args: ConnectionArguments) => connection(records.values(), args, (record) => view(workspace, record));
  }

  function one<Entity>(type: string, find: (id: string) => Entity | undefined, view: View<Entity>) {
    return ({ id }: { id: string }) => view(workspace, found(type, find(id)));
  }

  return {
    viewer: userView(workspace, workspace.appUser),
    user: one('User', (id) => workspace.user(id), userView),
    issue: one('Issue', (id) => findIssue(workspace, id), issueView),
    issues: list(workspace.issues, issueView),
    issueLabels: (args: ConnectionArguments) => connection(workspace.labels.values(), args),
    comment: one('Comment', (id) => workspace.comments.get(id), commentView),
    comments: list(workspace.comments, commentView),
    project: one('Project', (id) => workspace.projects.get(id), projectView),
    projects: list(workspace.projects, projectView),
    team: one('Team', (id) => [...workspace.teams.values()].find((team) => team.id === id), teamView),
    teams: list(workspace.teams, teamView),
    // Linear has a model judge. Here it is those that the issue's text names, in no promised order.
    issueRepositorySuggestions(args: { issueId: string; candidateRepositories: { repositoryFullName: string }[] }) {
      const { title, description } = found('Issue', findIssue(workspace, args.issueId));
      const suggestions = args.candidateRepositories.map((candidate) => {
        const name = candidate.repositoryFullName.replace(/.*\//, '');
        return { ...candidate, confidence: title.includes(name) ? 0.9 : description?.includes(name) ? 0.5 : 0 };
      });
      return { suggestions: suggestions.filter(({ confidence }) => confidence > 0) };
    },
    notifications: list(workspace.notifications, notificationView),
    agentSession: one('AgentSession', (id) => workspace.sessions.get(id), sessionView),
    // The schema promises "all agent sessions" and has no filter, so other apps' are listed too.
    agentSessions: list(workspace.sessions, sessionView),
    agentActivities(args: ConnectionArguments) {
      const activities = [...workspace.sessions.values()].flatMap((session) => activityViews(workspace, session));
      return connection(activities, args);
    },
  };
}
