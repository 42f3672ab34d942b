import type { MutationContext } from './call.js';
import { reactionsTo } from './comments.js';
import { conflict, found, validated } from './errors.js';
import { reactionChanged } from './issue-webhooks.js';
import { findIssue } from './issues.js';
import { reactionInput } from './mutation-inputs.js';
import type { Outbox } from './outbox.js';
import { reactionView } from './views.js';
import type { Workspace } from './workspace.js';

/** Resolvers for the app's reactions. A deleted one leaves no trace, so a late repeat of its creation brings it back. */
export function reactionMutations(workspace: Workspace, outbox: Outbox): object {
  return {
    reactionCreate(args: { input: unknown }, { unsuccessful }: MutationContext) {
      const { id, emoji, commentId, issueId } = validated(reactionInput, args.input);
      const comment = commentId ? found('Comment', workspace.comments.get(commentId)) : null;
      const issue = issueId ? found('Issue', findIssue(workspace, issueId)) : null;
      const reaction = { id, emoji, user: workspace.appUser, comment, issue, ...workspace.stamps() };
      if (unsuccessful) return { ...workspace.outcome(false), reaction: reactionView(workspace, reaction) };
      const target = comment ?? issue;
      const twin = target && reactionsTo(workspace, target).find((other) => other.emoji === emoji);
      const existing = workspace.reactions.get(id) ?? twin;
      if (existing) throw conflict('Reaction', existing.id);

      workspace.reactions.set(id, reaction);
      outbox.add(reactionChanged(workspace, reaction, 'create'));
      return { ...workspace.outcome(true), reaction: reactionView(workspace, reaction) };
    },

    reactionDelete({ id }: { id: string }, { unsuccessful }: MutationContext) {
      const reaction = found('Reaction', workspace.reactions.get(id));
      if (unsuccessful) return { ...workspace.outcome(false), entityId: id };

      workspace.reactions.delete(id);
      outbox.add(reactionChanged(workspace, reaction, 'remove'));
      return { ...workspace.outcome(true), entityId: id };
    },
  };
}
