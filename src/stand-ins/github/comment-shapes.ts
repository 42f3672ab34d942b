import { appShape, userShape, type Medium } from './account-shapes.js';
import { artifactUrls, linksShape } from './artifact-shapes.js';
import type { Artifact, Comment, InlineComment, Json, PullRequest, Review } from './records.js';
import { associationOf } from './repositories.js';
import type { World } from './world.js';

export function commentShape(world: World, artifact: Artifact, comment: Comment, medium: Medium): Json {
  const urls = artifactUrls(world, artifact);
  return {
    ...authoredFields(world, artifact, comment, medium),
    url: `${urls.repository}/issues/comments/${comment.id}`,
    html_url: `${urls.web}#issuecomment-${comment.id}`,
    issue_url: urls.issue,
    performed_via_github_app: appShape(world, comment.user?.app),
    created_at: comment.createdAt,
    updated_at: comment.createdAt,
  };
}

export function reviewShape(world: World, pullRequest: PullRequest, review: Review, medium: Medium): Json {
  const urls = artifactUrls(world, pullRequest);
  const html = `${urls.web}#pullrequestreview-${review.id}`;
  return {
    ...authoredFields(world, pullRequest, review, medium),
    body: review.body || (medium === 'rest' ? '' : null),
    state: medium === 'rest' ? review.state.toUpperCase() : review.state,
    commit_id: review.sha,
    submitted_at: review.submittedAt,
    html_url: html,
    pull_request_url: urls.pull,
    _links: linksShape({ html, pull_request: urls.pull }),
  };
}

export function inlineCommentShape(
  world: World,
  pullRequest: PullRequest,
  comment: InlineComment,
  medium: Medium,
): Json {
  const urls = artifactUrls(world, pullRequest);
  const self = `${urls.repository}/pulls/comments/${comment.id}`;
  const html = `${urls.web}#discussion_r${comment.id}`;
  // A comment on a whole file claims its first line.
  const { outdated, line = 1, startLine = null, side = 'RIGHT' } = comment;
  return {
    ...authoredFields(world, pullRequest, comment, medium),
    pull_request_review_id: comment.review.id,
    in_reply_to_id: comment.inReplyTo,
    path: comment.path,
    line: outdated ? null : line,
    original_line: line,
    start_line: outdated ? null : startLine,
    original_start_line: startLine,
    side,
    start_side: startLine === null ? null : (comment.startSide ?? side),
    subject_type: comment.line === undefined ? 'file' : 'line',
    diff_hunk: comment.line === undefined ? '' : (comment.diffHunk ?? `@@ -${line},1 +${line},1 @@`),
    commit_id: comment.outdated ? comment.review.sha : pullRequest.pull.head.sha,
    original_commit_id: comment.review.sha,
    url: self,
    html_url: html,
    pull_request_url: urls.pull,
    _links: linksShape({ self, html, pull_request: urls.pull }),
    created_at: comment.createdAt,
    updated_at: comment.review.submittedAt,
  };
}

function authoredFields(
  world: World,
  artifact: Artifact,
  { id, nodeId, user, body }: Comment | Review,
  medium: Medium,
): Json {
  const association = associationOf(artifact.repository, user);
  return { id, node_id: nodeId, body, user: userShape(world, user, medium), author_association: association };
}
