import { randomUUID } from 'node:crypto';
import { addComment, commentsOn, replyRefusal } from './comments.js';
import { changeIssue, commentCreated, issueCreated, issueRemoved, type CommentWebhook } from './issue-webhooks.js';
import { addRelation, createIssue, type IssueChanges, type NewIssue } from './issues.js';
import type { Comment, Issue } from './records.js';
import type { Webhook } from './webhook.js';
import { known, slug, WORKSPACE_URL, type Workspace } from './workspace.js';

interface CommentOptions extends Pick<Comment, 'quotedText' | 'botActor' | 'externalUser'> {
  by?: string;
  asApp?: boolean;
  /** The ID of a thread's first comment. */
  parent?: string;
}

/** What people do with issues. Webhooks are returned unsent. */
export interface IssueActions {
  /** It belongs to ENG, and to the team of each issue in it. */
  createProject: (name: string) => { id: string; name: string };
  createLabel: (name: string) => { id: string; name: string };
  createIssue: (fields?: NewIssue) => Issue;
  /** The issue as it was created, whatever has happened since. */
  issueCreated: (issue: Issue) => Webhook;
  updateIssue: (issue: Issue, changes: IssueChanges) => Webhook;
  /** Trashes and archives it. As in Linear's webhook, `updatedAt` stays. */
  removeIssue: (issue: Issue) => Webhook;
  /** Linear sends no webhook for a relation. Returns a function that takes it away. */
  relate: (issue: Issue, type: 'blocks' | 'related', relatedIssue: Issue) => () => void;
  /** Its sub-issues and its blockers, oldest first. */
  linksOf: (issue: Issue) => { children: Issue[]; blockers: Issue[] };
  comment: (issue: Issue, body: string, options?: CommentOptions) => CommentWebhook;
  /** A new delivery for each of its comments, oldest first: placeholders, mentions, prompts and responses too. */
  commentWebhooks: (issue: Issue) => CommentWebhook[];
}

export function issueActions(workspace: Workspace): IssueActions {
  return {
    createProject(name) {
      const id = randomUUID();
      const url = `${WORKSPACE_URL}/project/${slug(name)}-${id.slice(-12)}`;
      workspace.projects.set(id, { id, name, url, teams: [workspace.team()], ...workspace.stamps() });
      return { id, name };
    },

    createLabel: (name) => ({ id: workspace.label(name).id, name }),

    createIssue: (fields) => createIssue(workspace, fields),

    issueCreated: ({ id }) => issueCreated(workspace, known(workspace.issuesAsCreated, id)),

    updateIssue: ({ id }, changes) => changeIssue(workspace, known(workspace.issues, id), changes, workspace.person()),

    removeIssue({ id }) {
      const issue = known(workspace.issues, id);
      issue.archivedAt = workspace.tick();
      issue.trashed = true;
      return issueRemoved(workspace, issue);
    },

    relate(issue, type, relatedIssue) {
      const { id } = addRelation(workspace, { id: randomUUID(), type, issue, relatedIssue });
      return () => void workspace.relations.delete(id);
    },
    linksOf: (issue) => ({
      children: [...workspace.issues.values()].filter(({ parent }) => parent === issue),
      blockers: [...workspace.relations.values()].flatMap((one) =>
        one.type === 'blocks' && one.relatedIssue === issue ? one.issue : [],
      ),
    }),
    comment({ id }, body, options = {}) {
      const issue = known(workspace.issues, id);
      const parent = options.parent ? known(workspace.comments, options.parent) : null;
      const refusal = parent && replyRefusal(parent, issue);
      if (refusal) throw new Error(refusal);
      const { quotedText, botActor, externalUser } = options;
      const author = options.asApp ? workspace.appUser : workspace.person(options.by);
      const user = botActor || externalUser ? null : author;
      return commentCreated(
        workspace,
        addComment(workspace, { body, user, issue, parent, quotedText, botActor, externalUser }),
      );
    },

    commentWebhooks: ({ id }) =>
      commentsOn(workspace, known(workspace.issues, id)).map((comment) => commentCreated(workspace, comment)),
  };
}
