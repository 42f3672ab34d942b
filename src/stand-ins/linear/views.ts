import { commentsOn, commentUrl, reactionsTo } from './comments.js';
import { connection, type ConnectionArguments, type Listed } from './connection.js';
import type { Comment, Entry, Issue, Notification, Project, Reaction, Session, Team, User } from './records.js';
import { currentStatus, entriesOf } from './sessions.js';
import { displayName, known, type Workspace } from './workspace.js';

// A view adds to a record the GraphQL fields that are computed or take arguments.

export function userView(workspace: Workspace, user: User): object {
  const isMe = user === workspace.appUser;
  const membership = {
    active: true,
    guest: workspace.guests.has(user),
    organization: { id: workspace.organizationId },
  };
  return { ...user, ...membership, displayName: displayName(user), app: isMe || user === workspace.otherApp, isMe };
}

export function teamView(workspace: Workspace, team: Team): object {
  return { ...team, states: (args: ConnectionArguments) => connection(workspace.states(team), args) };
}

export function issueView(workspace: Workspace, issue: Issue): object {
  return {
    ...issue,
    team: () => teamView(workspace, issue.team),
    creator: () => userView(workspace, issue.creator),
    delegate: () => issue.delegate && userView(workspace, issue.delegate),
    project: () => issue.project && projectView(workspace, issue.project),
    labelIds: issue.labels.map((label) => label.id),
    labels: (args: ConnectionArguments) => connection(issue.labels, args),
    assignee: () => issue.assignee && userView(workspace, issue.assignee),
    parent: () => issue.parent && issueView(workspace, issue.parent),
    subIssueSortOrder: issue.parent && issue.sortOrder,
    children(args: ConnectionArguments) {
      const children = [...workspace.issues.values()].filter(({ parent }) => parent === issue);
      return connection(children, args, (child) => issueView(workspace, child));
    },
    inverseRelations(args: ConnectionArguments) {
      const relations = [...workspace.relations.values()].filter(({ relatedIssue }) => relatedIssue === issue);
      return connection(relations, args, (relation) => ({ ...relation, issue: issueView(workspace, relation.issue) }));
    },
    history: (args: ConnectionArguments) =>
      connection(issue.history, args, (entry) => ({
        ...entry,
        actor: entry.actor && userView(workspace, entry.actor),
      })),
    comments: (args: ConnectionArguments) =>
      connection(commentsOn(workspace, issue), args, (comment) => commentView(workspace, comment)),
    reactions: () => reactionsTo(workspace, issue).map((reaction) => reactionView(workspace, reaction)),
  };
}

export function commentView(workspace: Workspace, comment: Comment): object {
  return {
    ...comment,
    url: commentUrl(comment),
    issueId: comment.issue?.id,
    parentId: comment.parent?.id,
    issue: () => comment.issue && issueView(workspace, comment.issue),
    parent: () => comment.parent && commentView(workspace, comment.parent),
    user: () => comment.user && userView(workspace, comment.user),
    reactions: () => reactionsTo(workspace, comment).map((reaction) => reactionView(workspace, reaction)),
    // Only a thread's root has one, and that may be a person's mention.
    agentSession() {
      const session = [...workspace.sessions.values()].find((candidate) => candidate.comment === comment);
      return session && sessionView(workspace, session);
    },
  };
}

export function reactionView(workspace: Workspace, reaction: Reaction): object {
  return { ...reaction, user: () => userView(workspace, reaction.user) };
}

export function notificationView(workspace: Workspace, notification: Notification): object {
  const issue = () => issueView(workspace, known(workspace.issues, notification.issueId));
  return { ...notification, __typename: 'IssueNotification', issue };
}

export function projectView(workspace: Workspace, project: Project): object {
  const issues = (): Issue[] => [...workspace.issues.values()].filter((issue) => issue.project === project);
  return {
    ...project,
    issues: (args: ConnectionArguments) => connection(issues(), args, (issue) => issueView(workspace, issue)),
    teams(args: ConnectionArguments) {
      const teams = new Set([...project.teams, ...issues().map((issue) => issue.team)]);
      return connection(teams, args, (team) => teamView(workspace, team));
    },
  };
}

export function sessionView(workspace: Workspace, session: Session): object {
  const { comment } = session;
  return {
    ...session,
    status: currentStatus(session),
    appUser: () => userView(workspace, session.appUser),
    creator: () => session.creator && userView(workspace, session.creator),
    issue: () => comment.issue && issueView(workspace, comment.issue),
    comment: () => commentView(workspace, comment),
    // Linear sets it only for a session spawned from another thread. A mention is the session's `comment`.
    sourceComment: null,
    activities: (args: ConnectionArguments) => connection(activityViews(workspace, session), args),
  };
}

export function activityViews(workspace: Workspace, session: Session): Listed[] {
  return entriesOf(session).map((entry) => activityView(workspace, session, entry));
}

/** Carries `type` and `agentSessionId` for the filter, although neither can be selected. */
export function activityView(workspace: Workspace, session: Session, entry: Entry): Listed & Record<string, unknown> {
  const { activity, sourceComment } = entry;
  const { type } = activity.content;
  return {
    ...entry,
    ...activity,
    type,
    agentSessionId: session.id,
    ephemeral: activity.ephemeral ?? false,
    content: { ...activity.content, __typename: `AgentActivity${type.charAt(0).toUpperCase()}${type.slice(1)}Content` },
    user: () => userView(workspace, entry.user),
    sourceComment: () => sourceComment && commentView(workspace, sourceComment),
    agentSession: () => sessionView(workspace, session),
  };
}
