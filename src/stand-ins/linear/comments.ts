import { randomUUID } from 'node:crypto';
import type { Comment, Issue, Reaction } from './records.js';
import { WORKSPACE_URL, type Workspace } from './workspace.js';

type NewComment = Pick<Comment, 'body' | 'issue' | 'user'> &
  Partial<Pick<Comment, 'id' | 'parent' | 'quotedText' | 'botActor' | 'externalUser' | 'isArtificialAgentSessionRoot'>>;

/** Leaves the issue's `updatedAt` alone, so a reader that watches only that misses the comment. */
export function addComment(workspace: Workspace, fields: NewComment): Comment {
  const comment = {
    id: randomUUID(),
    parent: null,
    isArtificialAgentSessionRoot: false,
    ...workspace.stamps(),
    ...fields,
  };
  workspace.comments.set(comment.id, comment);
  return comment;
}

/** Oldest first. */
export function commentsOn(workspace: Workspace, issue: Issue): Comment[] {
  return [...workspace.comments.values()].filter((comment) => comment.issue === issue);
}

export function reactionsTo(workspace: Workspace, target: Issue | Comment): Reaction[] {
  return [...workspace.reactions.values()].filter(({ issue, comment }) => (issue ?? comment) === target);
}

/** Why `parent` cannot take a reply on this issue, if it cannot. */
export function replyRefusal(parent: Comment, issue: Issue): string | undefined {
  if (parent.parent) return 'Parent comment must be a top level comment.';
  return parent.issue === issue ? undefined : 'Parent comment must be on the same issue.';
}

export function commentUrl(comment: Comment): string {
  return `${comment.issue?.url ?? `${WORKSPACE_URL}/document/test-document`}#comment-${comment.id.slice(0, 8)}`;
}
