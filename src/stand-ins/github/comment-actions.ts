import { commentWebhooks, reviewWebhooks, submittedWebhooks } from './artifact-webhooks.js';
import { addComment } from './artifacts.js';
import type { By } from './issue-actions.js';
import type { Identified, Verdict } from './records.js';
import { known, knownArtifact, knownPullRequest, type ArtifactRef } from './references.js';
import {
  addReply,
  addReview,
  pendingReview,
  publishedInlineComments,
  submitReview,
  type NewInlineComment,
} from './reviews.js';
import type { Webhook } from './webhook.js';
import { PEOPLE, type World } from './world.js';

export interface NewReview extends By {
  /** `commented` when absent. A pending one sends nothing until `submitReview`. */
  verdict?: Verdict | 'pending';
  body?: string;
  comments?: NewInlineComment[];
}

/** What people say. Webhooks are returned unsent. An ID is one from `artifact()`; without one, the newest is meant. */
export interface CommentActions {
  comment: (artifact: ArtifactRef, body: string, options?: By) => Webhook[];
  deleteComment: (artifact: ArtifactRef, id?: string) => Webhook[];
  /** One webhook for the review, then one for each inline comment. */
  review: (pullRequest: ArtifactRef, review?: NewReview) => Webhook[];
  /** Submits that person's pending review. */
  submitReview: (pullRequest: ArtifactRef, options?: { verdict?: Verdict; body?: string } & By) => Webhook[];
  /** One webhook for an empty `commented` review, then one for the reply. */
  replyInline: (pullRequest: ArtifactRef, body: string, options?: { to?: string } & By) => Webhook[];
  dismissReview: (pullRequest: ArtifactRef, options?: { id?: string } & By) => Webhook[];
}

export function commentActions(world: World): CommentActions {
  return {
    comment(ref, body, { by } = {}) {
      const artifact = knownArtifact(world, ref);
      return commentWebhooks(world, artifact, addComment(world, artifact, world.author(by), body), 'created');
    },

    deleteComment(ref, id) {
      const artifact = knownArtifact(world, ref);
      const comment = pick(artifact.comments, id, 'comment');
      artifact.comments = artifact.comments.filter((other) => other !== comment);
      artifact.updatedAt = world.clock.tick();
      return commentWebhooks(world, artifact, comment, 'deleted');
    },

    review(ref, { verdict = 'commented', body = '', comments = [], by = PEOPLE.reviewer } = {}) {
      const pullRequest = knownPullRequest(world, ref);
      const review = addReview(world, pullRequest, { user: world.author(by), state: verdict, body, comments });
      return submittedWebhooks(world, pullRequest, review);
    },

    submitReview(ref, { verdict = 'commented', body, by = PEOPLE.reviewer } = {}) {
      const pullRequest = knownPullRequest(world, ref);
      const review = known(pendingReview(pullRequest, world.author(by)), 'pending review by that person');
      submitReview(world, pullRequest, review, verdict);
      review.body = body ?? review.body;
      return submittedWebhooks(world, pullRequest, review);
    },

    replyInline(ref, body, { to, by = PEOPLE.reviewer } = {}) {
      const pullRequest = knownPullRequest(world, ref);
      const parent = pick(publishedInlineComments(pullRequest), to, 'inline comment');
      return submittedWebhooks(world, pullRequest, addReply(world, pullRequest, parent, world.author(by), body).review);
    },

    dismissReview(ref, { id, by } = {}) {
      const pullRequest = knownPullRequest(world, ref);
      const verdicts = pullRequest.pull.reviews.filter(
        ({ state }) => state === 'approved' || state === 'changes_requested',
      );
      const review = pick(verdicts, id, 'review that approves or requests changes');
      review.state = 'dismissed';
      pullRequest.updatedAt = world.clock.tick();
      return reviewWebhooks(world, pullRequest, review, world.author(by), 'dismissed');
    },
  };
}

function pick<Item extends Identified>(items: Item[], id: string | undefined, what: string): Item {
  return known(
    items.findLast((item) => id === undefined || String(item.id) === id),
    `such ${what}`,
  );
}
