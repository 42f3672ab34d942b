import { randomUUID } from 'node:crypto';
import type { Comment } from './records.js';
import type { Workspace } from './workspace.js';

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
