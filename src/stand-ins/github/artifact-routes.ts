import { z } from 'zod';
import type { ArtifactFinder } from './artifact-finder.js';
import { briefPullShape, issueShape, pullShape } from './artifact-shapes.js';
import { headKey } from './artifacts.js';
import { validated, type RepositoryCall, type Routes } from './call.js';
import { commentShape, inlineCommentShape, reviewShape } from './comment-shapes.js';
import { askMergeability } from './mergeability.js';
import { isSince, page } from './page.js';
import type { Artifact, PullRequest } from './records.js';
import { isPresent, isPullRequest } from './references.js';
import { found } from './refusal.js';
import { publishedInlineComments } from './reviews.js';
import type { World } from './world.js';

const listQuery = z.object({
  state: z.enum(['open', 'closed', 'all']).default('open'),
  sort: z.enum(['created', 'updated']).default('created'),
  direction: z.enum(['asc', 'desc']).optional(),
});

export function artifactRoutes(world: World, finder: ArtifactFinder): Routes<RepositoryCall> {
  return {
    'GET /issues': (call) => {
      const artifacts = [...call.repository.artifacts.values()].filter(({ updatedAt }) => isSince(call, updatedAt));
      return page(call, listed(call, artifacts, 'desc'), (artifact) => issueShape(world, artifact, 'rest'));
    },

    'GET /issues/comments/:id': ({ repository, params }) => {
      const all = [...repository.artifacts.values()].flatMap((artifact) =>
        artifact.comments.map((comment) => ({ artifact, comment })),
      );
      const { artifact, comment } = found(all.find((one) => String(one.comment.id) === params.id));
      return { body: commentShape(world, artifact, comment, 'rest') };
    },
    'GET /pulls/comments/:id': ({ repository, params }) => {
      const pulls = [...repository.artifacts.values()].filter(isPullRequest);
      const all = pulls.flatMap((pull) => publishedInlineComments(pull).map((comment) => ({ pull, comment })));
      const { pull, comment } = found(all.find((one) => String(one.comment.id) === params.id));
      return { body: inlineCommentShape(world, pull, comment, 'rest') };
    },
    'GET /issues/:number': (call) => ({ body: issueShape(world, finder.issue(call), 'rest') }),

    // Oldest first, whatever `sort` and `direction` say. So are reviews.
    'GET /issues/:number/comments': (call) => {
      const artifact = finder.issue(call);
      const comments = artifact.comments.filter(({ createdAt }) => isSince(call, createdAt));
      return page(call, comments, (comment) => commentShape(world, artifact, comment, 'rest'));
    },

    'GET /pulls': (call) => {
      const base = call.query.get('base');
      const pulls = withHead(call).filter(({ pull }) => base === null || pull.base.branch === base);
      // Unlike issues, pull requests sorted by update come oldest first.
      const direction = call.query.get('sort') === 'updated' ? 'asc' : 'desc';
      return page(call, listed(call, pulls, direction), (pull) => briefPullShape(world, pull, 'rest'));
    },

    'GET /pulls/:number': (call) => {
      const pullRequest = finder.pullRequest(call);
      askMergeability(pullRequest);
      return { body: pullShape(world, pullRequest, 'rest') };
    },

    'GET /pulls/:number/reviews': (call) => {
      const pullRequest = finder.pullRequest(call);
      return page(call, pullRequest.pull.reviews, (review) => reviewShape(world, pullRequest, review, 'rest'));
    },

    'GET /pulls/:number/reviews/:id': (call) => {
      const pullRequest = finder.pullRequest(call);
      const review = found(pullRequest.pull.reviews.find(({ id }) => String(id) === call.params.id));
      return { body: reviewShape(world, pullRequest, review, 'rest') };
    },
    'GET /pulls/:number/comments': (call) => {
      const pullRequest = finder.pullRequest(call);
      const comments = publishedInlineComments(pullRequest).filter(({ review }) =>
        isSince(call, review.submittedAt ?? ''),
      );
      if (call.query.has('sort') && call.query.get('direction') === 'desc') comments.reverse();
      return page(call, comments, (comment) => inlineCommentShape(world, pullRequest, comment, 'rest'));
    },
  };
}

function listed<Listed extends Artifact>(call: RepositoryCall, artifacts: Listed[], usual: 'asc' | 'desc'): Listed[] {
  const { state, sort, direction = usual } = validated(Object.fromEntries(call.query), listQuery);
  const key = sort === 'created' ? 'createdAt' : 'updatedAt';
  const ascending = artifacts
    .filter(
      (artifact) => isPresent(artifact) && (state === 'all' || (state === 'closed') === (artifact.closedAt !== null)),
    )
    .sort((one, other) => Date.parse(one[key]) - Date.parse(other[key]));
  return direction === 'asc' ? ascending : ascending.reverse();
}

/** A `head` without its `owner:` is ignored, and every pull request is listed. */
function withHead({ repository, query }: RepositoryCall): PullRequest[] {
  const [owner = '', branch] = query.get('head')?.split(':') ?? [];
  if (branch === undefined) return [...repository.artifacts.values()].filter(isPullRequest);
  return repository.pullsByHead.get(headKey(owner, branch)) ?? [];
}
