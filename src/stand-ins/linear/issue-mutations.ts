import type { MutationContext } from './call.js';
import { addComment, replyRefusal } from './comments.js';
import { conflict, found, invalidInput, validated } from './errors.js';
import { changeIssue, commentCreated, issueCreated } from './issue-webhooks.js';
import { addRelation, createIssue, findIssue, isWithin } from './issues.js';
import { commentInput, issueInput, issueUpdateInput, relationInput } from './mutation-inputs.js';
import type { Outbox } from './outbox.js';
import { commentView, issueView } from './views.js';
import type { Workspace } from './workspace.js';

/** Resolvers for the app's writes to issues and comments. Each write comes back as a webhook. */
export function issueMutations(workspace: Workspace, outbox: Outbox): object {
  const user = workspace.appUser;

  return {
    issueCreate(args: { input: unknown }, { unsuccessful }: MutationContext) {
      const { id, teamId, title, description, projectId, parentId } = validated(issueInput, args.input);
      const team = found(
        'Team',
        [...workspace.teams.values()].find((candidate) => candidate.id === teamId),
      );
      const project = projectId ? found('Project', workspace.projects.get(projectId)) : undefined;
      const parent = parentId ? found('Issue', findIssue(workspace, parentId)) : undefined;
      if (unsuccessful) return { ...workspace.outcome(false), issue: null };
      if (workspace.issues.has(id)) throw conflict('Issue', id);

      const fields = { teamKey: team.key, title, description: description ?? undefined, projectId: project?.id };
      const issue = createIssue(workspace, { ...fields, parent }, { id, creator: user });
      outbox.add(issueCreated(workspace, issue));
      return { ...workspace.outcome(true), issue: issueView(workspace, issue) };
    },

    issueUpdate(args: { id: string; input: unknown }, { unsuccessful }: MutationContext) {
      const { stateId, parentId } = validated(issueUpdateInput, args.input);
      const issue = found('Issue', findIssue(workspace, args.id));
      // Only its own team's states, so an ID read before a team move is refused.
      const state = found(
        'WorkflowState',
        workspace.states(issue.team).find(({ id }) => id === (stateId ?? issue.state.id)),
      );
      const parent = parentId ? found('Issue', findIssue(workspace, parentId)) : issue.parent;
      if (isWithin(parent, issue)) throw invalidInput('circular parent', 'An issue cannot be a sub-issue of itself.');
      if (unsuccessful) return { ...workspace.outcome(false), issue: null };

      if (state !== issue.state || parent !== issue.parent)
        outbox.add(changeIssue(workspace, issue, { state: state.name, parent }, user));
      return { ...workspace.outcome(true), issue: issueView(workspace, issue) };
    },

    issueRelationCreate(args: { input: unknown }, { unsuccessful }: MutationContext) {
      const { id, type, issueId, relatedIssueId } = validated(relationInput, args.input);
      const issue = found('Issue', findIssue(workspace, issueId));
      const relatedIssue = found('Issue', findIssue(workspace, relatedIssueId));
      if (unsuccessful) return workspace.outcome(false);
      if (workspace.relations.has(id)) throw conflict('IssueRelation', id);

      addRelation(workspace, { id, type, issue, relatedIssue });
      return workspace.outcome(true);
    },

    commentCreate(args: { input: unknown }, { unsuccessful }: MutationContext) {
      const { id, issueId, body, parentId } = validated(commentInput, args.input);
      const issue = found('Issue', findIssue(workspace, issueId));
      const parent = parentId ? found('Comment', workspace.comments.get(parentId)) : null;
      const refusal = parent && replyRefusal(parent, issue);
      if (refusal) throw invalidInput('incorrect parent', refusal);
      const fields = { id, body, issue, parent, user, isArtificialAgentSessionRoot: false, ...workspace.stamps() };
      if (unsuccessful) return { ...workspace.outcome(false), comment: commentView(workspace, fields) };
      if (workspace.comments.has(id)) throw conflict('Comment', id);

      const comment = addComment(workspace, fields);
      outbox.add(commentCreated(workspace, comment));
      return { ...workspace.outcome(true), comment: commentView(workspace, comment) };
    },
  };
}
