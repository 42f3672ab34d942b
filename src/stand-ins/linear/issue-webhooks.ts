import { isDeepStrictEqual } from 'node:util';
import { commentUrl } from './comments.js';
import { type IssueChanges, updateIssue } from './issues.js';
import type { Comment, Issue, Reaction, User } from './records.js';
import { commentReference, issueReference, newWebhook, teamReference, type Webhook } from './webhook.js';
import type { Workspace } from './workspace.js';

export interface CommentWebhook extends Webhook {
  commentId: string;
}

export function issueCreated(workspace: Workspace, issue: Issue): Webhook {
  return issueEvent(workspace, issue, { action: 'create', actor: actor(issue.creator), createdAt: issue.createdAt });
}

function issueUpdated(workspace: Workspace, before: Issue, issue: Issue, by: User | null): Webhook {
  const now = columns(issue);
  const changed = Object.entries(columns(before)).filter(([key, old]) => !isDeepStrictEqual(old, now[key]));
  const updatedFrom = Object.fromEntries(changed);
  return issueEvent(workspace, issue, {
    action: 'update',
    actor: by && actor(by),
    createdAt: issue.updatedAt,
    updatedFrom,
  });
}

/** Makes the change, and returns its webhook. */
export function changeIssue(workspace: Workspace, issue: Issue, changes: IssueChanges, by: User | null): Webhook {
  const before = { ...issue };
  updateIssue(workspace, issue, changes, by);
  return issueUpdated(workspace, before, issue, by);
}

export function issueRemoved(workspace: Workspace, issue: Issue): Webhook {
  return issueEvent(workspace, issue, {
    action: 'remove',
    actor: actor(workspace.person()),
    createdAt: issue.archivedAt,
  });
}

export function commentCreated(workspace: Workspace, comment: Comment): CommentWebhook {
  const { id, createdAt, updatedAt, body, issue, user, parent, isArtificialAgentSessionRoot } = comment;
  const unlessNull = withoutNulls({
    issueId: issue?.id,
    parentId: parent?.id,
    parent: parent && commentReference(parent),
    quotedText: comment.quotedText,
    externalUser: comment.externalUser,
    userId: user?.id,
    user,
    issue: issue && issueReference(issue),
  });
  const webhook = newWebhook(workspace, {
    type: 'Comment',
    action: 'create',
    actor: user && actor(user),
    createdAt,
    url: commentUrl(comment),
    data: {
      id,
      createdAt,
      updatedAt,
      body,
      reactionData: [],
      isArtificialAgentSessionRoot,
      // A string of JSON here, although a query gives an object.
      botActor: comment.botActor ? JSON.stringify(comment.botActor) : null,
      ...unlessNull,
    },
  });
  return { ...webhook, commentId: id };
}

export function reactionChanged(workspace: Workspace, reaction: Reaction, action: 'create' | 'remove'): Webhook {
  const { user, issue, comment } = reaction;
  const data = withoutNulls({
    ...reaction,
    userId: user.id,
    issueId: issue?.id,
    issue: issue && issueReference(issue),
    commentId: comment?.id,
    comment: comment && commentReference(comment),
  });
  const createdAt = action === 'create' ? reaction.createdAt : workspace.tick();
  return newWebhook(workspace, { type: 'Reaction', action, actor: actor(user), createdAt, data });
}

function issueEvent(workspace: Workspace, issue: Issue, fields: Record<string, unknown>): Webhook {
  const { identifier, url, state, project, creator } = issue;
  const data = withoutNulls({
    ...columns(issue),
    identifier,
    url,
    state: { id: state.id, color: state.color, name: state.name, type: state.type },
    team: teamReference(issue.team),
    project: project && { id: project.id, name: project.name, url: project.url },
    labels: issue.labels.map(({ id, color, name }) => ({ id, color, name })),
    delegate: issue.delegate,
    assignee: issue.assignee,
    priorityLabel: ['No priority', 'Urgent', 'High', 'Medium', 'Low'][issue.priority],
    prioritySortOrder: 0,
    slaType: 'all',
    subscriberIds: [creator.id],
    inheritsSharedAccess: false,
    reactionData: [],
    releases: [],
  });
  return newWebhook(workspace, {
    type: 'Issue',
    url,
    data: { ...data, botActor: null },
    ...fields,
  });
}

/** The fields that `updatedFrom` reports. What follows from them, such as the identifier and URL, it does not. */
function columns(issue: Issue): Record<string, unknown> {
  return {
    id: issue.id,
    createdAt: issue.createdAt,
    updatedAt: issue.updatedAt,
    archivedAt: issue.archivedAt,
    canceledAt: issue.canceledAt,
    trashed: issue.trashed,
    number: issue.number,
    title: issue.title,
    description: issue.description,
    sortOrder: issue.sortOrder,
    addedToProjectAt: issue.addedToProjectAt,
    addedToTeamAt: issue.addedToTeamAt,
    previousIdentifiers: issue.previousIdentifiers,
    labelIds: issue.labels.map((label) => label.id),
    teamId: issue.team.id,
    projectId: issue.project?.id ?? null,
    creatorId: issue.creator.id,
    stateId: issue.state.id,
    assigneeId: issue.assignee?.id ?? null,
    delegateId: issue.delegate?.id ?? null,
    parentId: issue.parent?.id ?? null,
    priority: issue.priority,
  };
}

function actor(user: User): Record<string, unknown> {
  return { ...user, type: 'user' };
}

// An unset field is missing from `data`, although it is null in `updatedFrom`.
function withoutNulls(fields: Record<string, unknown>): Record<string, unknown> {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== null && value !== undefined));
}
