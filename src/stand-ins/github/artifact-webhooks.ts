import { briefPullShape, issueShape, pullShape } from './artifact-shapes.js';
import { commentShape, inlineCommentShape, reviewShape } from './comment-shapes.js';
import type { Artifact, Comment, Json, PullRequest, Review, User } from './records.js';
import { isPullRequest } from './references.js';
import { repositoryWebhooks, type Webhook } from './webhook.js';
import type { World } from './world.js';

/** `issues` or `pull_request`. `details` holds the action and whatever comes with it. */
export function artifactWebhooks(world: World, artifact: Artifact, sender: User | null, details: Json): Webhook[] {
  const { repository, number } = artifact;
  if (isPullRequest(artifact)) {
    const body = { ...details, number, pull_request: pullShape(world, artifact, 'webhook') };
    return repositoryWebhooks(world, repository, 'pull_request', sender, body);
  }
  return repositoryWebhooks(world, repository, 'issues', sender, {
    ...details,
    issue: issueShape(world, artifact, 'webhook'),
  });
}

export function commentWebhooks(
  world: World,
  artifact: Artifact,
  comment: Comment,
  action: 'created' | 'deleted',
): Webhook[] {
  return repositoryWebhooks(world, artifact.repository, 'issue_comment', comment.user, {
    action,
    issue: issueShape(world, artifact, 'webhook'),
    comment: commentShape(world, artifact, comment, 'webhook'),
  });
}

/** The review, then one for each of its inline comments. A pending review sends nothing. */
export function submittedWebhooks(world: World, pullRequest: PullRequest, review: Review): Webhook[] {
  if (review.state === 'pending') return [];
  const comments = pullRequest.pull.inlineComments.filter((comment) => comment.review === review);
  return [
    ...reviewWebhooks(world, pullRequest, review, review.user, 'submitted'),
    ...comments.flatMap((comment) =>
      repositoryWebhooks(world, pullRequest.repository, 'pull_request_review_comment', comment.user, {
        action: 'created',
        comment: inlineCommentShape(world, pullRequest, comment, 'webhook'),
        pull_request: briefPullShape(world, pullRequest, 'webhook'),
      }),
    ),
  ];
}

export function reviewWebhooks(
  world: World,
  pullRequest: PullRequest,
  review: Review,
  sender: User | null,
  action: 'submitted' | 'dismissed',
): Webhook[] {
  return repositoryWebhooks(world, pullRequest.repository, 'pull_request_review', sender, {
    action,
    review: reviewShape(world, pullRequest, review, 'webhook'),
    pull_request: briefPullShape(world, pullRequest, 'webhook'),
  });
}
