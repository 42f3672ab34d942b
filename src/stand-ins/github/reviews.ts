import type { InlineComment, PullRequest, Review, User, Verdict } from './records.js';
import { unprocessable } from './refusal.js';
import type { World } from './world.js';

export type NewInlineComment = Pick<
  InlineComment,
  'path' | 'body' | 'line' | 'startLine' | 'side' | 'startSide' | 'diffHunk'
>;

interface ReviewFields {
  user: User | null;
  state: Verdict | 'pending';
  body: string;
  comments: NewInlineComment[];
  sha?: string;
}

export function addReview(world: World, pullRequest: PullRequest, fields: ReviewFields): Review {
  const { user, state, body, comments, sha = pullRequest.pull.head.sha } = fields;
  refuseOwnVerdict(pullRequest, user, state);
  if (pendingReview(pullRequest, user)) throw unprocessable('User can only have one pending review per pull request');

  const createdAt = world.clock.tick();
  const review: Review = { ...world.identify('PRR'), user, body, state, sha };
  pullRequest.pull.reviews.push(review);
  pullRequest.pull.requestedReviewers = pullRequest.pull.requestedReviewers.filter((one) => one !== user);
  for (const comment of comments) {
    pullRequest.pull.inlineComments.push({
      ...world.identify('PRRC'),
      ...comment,
      user,
      review,
      createdAt,
      outdated: false,
    });
  }
  if (state !== 'pending') review.submittedAt = pullRequest.updatedAt = createdAt;
  return review;
}

/** The review and its comments keep the IDs and places they had as drafts, so they appear behind newer ones. */
export function submitReview(world: World, pullRequest: PullRequest, review: Review, verdict: Verdict): void {
  refuseOwnVerdict(pullRequest, review.user, verdict);
  review.state = verdict;
  review.submittedAt = pullRequest.updatedAt = world.clock.tick();
}

/** A reply comes wrapped in an empty review of its own. */
export function addReply(
  world: World,
  pullRequest: PullRequest,
  to: InlineComment,
  user: User | null,
  body: string,
): InlineComment {
  const review = addReview(world, pullRequest, { user, state: 'commented', body: '', comments: [] });
  const inReplyTo = to.inReplyTo ?? to.id;
  const reply = { ...to, ...world.identify('PRRC'), user, body, review, inReplyTo, createdAt: pullRequest.updatedAt };
  pullRequest.pull.inlineComments.push(reply);
  return reply;
}

export function pendingReview({ pull }: PullRequest, user: User | null): Review | undefined {
  return pull.reviews.find((review) => review.state === 'pending' && review.user === user);
}

export function publishedInlineComments({ pull }: PullRequest): InlineComment[] {
  return pull.inlineComments.filter(({ review }) => review.state !== 'pending');
}

function refuseOwnVerdict(pullRequest: PullRequest, user: User | null, state: Review['state']): void {
  if (user === null || user !== pullRequest.user) return;
  if (state === 'approved') throw unprocessable('Review Can not approve your own pull request');
  if (state === 'changes_requested') throw unprocessable('Review Can not request changes on your own pull request');
}
