import { randomUUID } from 'node:crypto';
import type { Comment } from './records.js';
import { WORKSPACE_URL, type Workspace } from './workspace.js';

type NewComment = Pick<Comment, 'body' | 'issue' | 'user'> &
  Partial<Pick<Comment, 'parent' | 'isArtificialAgentSessionRoot'>>;

/** Leaves the issue's `updatedAt` alone, so a reader that watches only that misses the comment. */
export function addComment(workspace: Workspace, fields: NewComment): Comment {
  const comment = {
    id: randomUUID(),
    parent: null,
    isArtificialAgentSessionRoot: false,
    ...workspace.stamps(),
    ...fields,
  };
  workspace.comments.push(comment);
  return comment;
}

export function commentUrl(comment: Comment): string {
  return `${comment.issue?.url ?? `${WORKSPACE_URL}/document/test-document`}#comment-${comment.id.slice(0, 8)}`;
}
