import { randomUUID } from 'node:crypto';
import { addComment } from './comments.js';
import { commentCreated, issueCreated, issueRemoved, issueUpdated } from './issue-webhooks.js';
import { createIssue, updateIssue, type IssueChanges, type NewIssue } from './issues.js';
import type { Issue } from './records.js';
import type { Webhook } from './webhook.js';
import { known, slug, WORKSPACE_URL, type Workspace } from './workspace.js';

/** What people do with issues. Webhooks are returned unsent. */
export interface IssueActions {
  /** It belongs to ENG, and to the team of each issue in it. */
  createProject: (name: string) => { id: string; name: string };
  createIssue: (fields?: NewIssue) => Issue;
  /** The issue as it was created, whatever has happened since. */
  issueCreated: (issue: Issue) => Webhook;
  updateIssue: (issue: Issue, changes: IssueChanges) => Webhook;
  /** Trashes and archives it. As in Linear's webhook, `updatedAt` stays. */
  removeIssue: (issue: Issue) => Webhook;
  comment: (issue: Issue, body: string, options?: { by?: string; asApp?: boolean }) => Webhook;
  /** A new delivery for each of its comments, oldest first: placeholders, mentions, prompts and responses too. */
  commentWebhooks: (issue: Issue) => Webhook[];
}

export function issueActions(workspace: Workspace): IssueActions {
  const asCreated = new Map<string, Issue>();

  return {
    createProject(name) {
      const id = randomUUID();
      const url = `${WORKSPACE_URL}/project/${slug(name)}-${id.slice(-12)}`;
      workspace.projects.set(id, { id, name, url, teams: [workspace.team()] });
      return { id, name };
    },

    createIssue(fields) {
      const issue = createIssue(workspace, fields);
      asCreated.set(issue.id, { ...issue });
      return issue;
    },

    issueCreated: ({ id }) => issueCreated(workspace, known(asCreated, id)),

    updateIssue({ id }, changes) {
      const issue = known(workspace.issues, id);
      const before = { ...issue };
      updateIssue(workspace, issue, changes);
      return issueUpdated(workspace, before, issue);
    },

    removeIssue({ id }) {
      const issue = known(workspace.issues, id);
      issue.archivedAt = workspace.tick();
      issue.trashed = true;
      return issueRemoved(workspace, issue);
    },

    comment({ id }, body, { by, asApp } = {}) {
      const user = asApp ? workspace.appUser : workspace.person(by);
      return commentCreated(workspace, addComment(workspace, { body, user, issue: known(workspace.issues, id) }));
    },

    commentWebhooks({ id }) {
      const comments = workspace.comments.filter((comment) => comment.issue?.id === id);
      return comments.map((comment) => commentCreated(workspace, comment));
    },
  };
}
