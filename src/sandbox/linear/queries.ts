import { commentUrl } from './comments.js';
import { connection, type ConnectionArguments } from './connection.js';
import { found } from './errors.js';
import type { Comment, Issue, Project, User } from './records.js';
import { slug, type Workspace } from './workspace.js';

/** Resolvers for the fields of `Query`. Each view adds to a record the fields that are computed or take arguments. */
export function queries(workspace: Workspace): object {
  const allIssues = (): Issue[] => [...workspace.issues.values()];

  function userView(user: User): object {
    const isMe = user === workspace.appUser;
    return { ...user, displayName: slug(user.name), app: isMe, isMe };
  }

  function issueView(issue: Issue): object {
    return {
      ...issue,
      creator: () => userView(issue.creator),
      project: () => issue.project && projectView(issue.project),
      labelIds: issue.labels.map((label) => label.id),
      labels: (args: ConnectionArguments) => connection(issue.labels, args),
      comments(args: ConnectionArguments) {
        const comments = workspace.comments.filter((comment) => comment.issue === issue);
        return connection(comments, args, commentView);
      },
    };
  }

  function commentView(comment: Comment): object {
    return {
      ...comment,
      url: commentUrl(comment),
      issueId: comment.issue?.id,
      parentId: comment.parent?.id,
      issue: () => comment.issue && issueView(comment.issue),
      parent: () => comment.parent && commentView(comment.parent),
      user: () => comment.user && userView(comment.user),
      // The app writes as a user, so `botActor` does not give it away.
      botActor: null,
      // Only a thread's root has one, and that may be a person's mention.
      agentSession: () => [...workspace.sessions.values()].find((session) => session.comment === comment),
    };
  }

  function projectView(project: Project): object {
    const issues = (): Issue[] => allIssues().filter((issue) => issue.project === project);
    return {
      ...project,
      issues: (args: ConnectionArguments) => connection(issues(), args, issueView),
      teams(args: ConnectionArguments) {
        return connection(new Set([...project.teams, ...issues().map((issue) => issue.team)]), args);
      },
    };
  }

  function findIssue(id: string): Issue | undefined {
    const isNamed = (issue: Issue): boolean =>
      [issue.identifier, ...issue.previousIdentifiers].includes(id.toUpperCase());
    return workspace.issues.get(id) ?? allIssues().find(isNamed);
  }

  return {
    viewer: userView(workspace.appUser),
    issue: ({ id }: { id: string }) => issueView(found('Issue', findIssue(id))),
    issues: (args: ConnectionArguments) => connection(allIssues(), args, issueView),
    comments: (args: ConnectionArguments) => connection(workspace.comments, args, commentView),
    project: ({ id }: { id: string }) => projectView(found('Project', workspace.projects.get(id))),
    teams: (args: ConnectionArguments) => connection(workspace.teams.values(), args),
  };
}
