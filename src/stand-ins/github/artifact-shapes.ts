import { createHash } from 'node:crypto';
import { appShape, userShape, type Medium } from './account-shapes.js';
import { mergeableState } from './mergeability.js';
import type { Artifact, Json, Pull, PullRequest, Repository } from './records.js';
import { associationOf } from './repositories.js';
import { repositoryShape, repositoryUrls } from './repository-shape.js';
import { publishedInlineComments } from './reviews.js';
import type { World } from './world.js';

export function artifactUrls(
  world: World,
  artifact: Artifact,
): Record<'repository' | 'issue' | 'pull' | 'web', string> {
  const { api, web } = repositoryUrls(world, artifact.repository);
  const { number, pull } = artifact;
  return {
    repository: api,
    issue: `${api}/issues/${number}`,
    pull: `${api}/pulls/${number}`,
    web: `${web}/${pull ? 'pull' : 'issues'}/${number}`,
  };
}

/** A pull request told as an issue has the issue's IDs, and no head. */
export function issueShape(world: World, artifact: Artifact, medium: Medium): Json {
  const urls = artifactUrls(world, artifact);
  return {
    ...sharedFields(world, artifact, medium),
    id: artifact.id,
    node_id: artifact.nodeId,
    url: urls.issue,
    repository_url: urls.repository,
    labels_url: `${urls.issue}/labels{/name}`,
    events_url: `${urls.issue}/events`,
    comments: artifact.comments.length,
    state_reason: artifact.closedAt && !artifact.pull ? 'completed' : null,
    performed_via_github_app: appShape(world, artifact.user?.app),
    ...(artifact.pull && {
      draft: artifact.pull.draft,
      pull_request: { url: urls.pull, html_url: urls.web, ...diffFields(urls.web, artifact) },
    }),
  };
}

/** As lists and review payloads have it: no `merged`, `mergeable` or counts. */
export function briefPullShape(world: World, pullRequest: PullRequest, medium: Medium): Json {
  const { pull, repository } = pullRequest;
  const urls = artifactUrls(world, pullRequest);
  const links = {
    issue: urls.issue,
    comments: `${urls.issue}/comments`,
    commits: `${urls.pull}/commits`,
    review_comments: `${urls.pull}/comments`,
    review_comment: `${urls.repository}/pulls/comments{/number}`,
    statuses: `${urls.repository}/statuses/${pull.head.sha}`,
  };
  return {
    ...sharedFields(world, pullRequest, medium),
    ...diffFields(urls.web, pullRequest),
    id: pull.id,
    node_id: pull.nodeId,
    url: urls.pull,
    draft: pull.draft,
    head: branchShape(world, pull.head.repository, pull.head),
    base: branchShape(world, repository, pull.base),
    merge_commit_sha: pull.merge?.sha ?? null,
    auto_merge: null,
    requested_reviewers: pull.requestedReviewers.map((user) => userShape(world, user, medium)),
    requested_teams: [],
    ...Object.fromEntries(Object.entries(links).map(([name, href]) => [`${name}_url`, href])),
    _links: linksShape({ ...links, self: urls.pull, html: urls.web }),
  };
}

/** Only `mergeable_state` depends on checks, so most of their changes leave the ETag as it was. */
export function pullShape(world: World, pullRequest: PullRequest, medium: Medium): Json {
  const { pull } = pullRequest;
  return {
    ...briefPullShape(world, pullRequest, medium),
    merged: pull.merge !== undefined,
    merged_by: userShape(world, pull.merge?.by ?? null, medium),
    mergeable: pull.mergeable,
    mergeable_state: mergeableState(pullRequest),
    maintainer_can_modify: false,
    comments: pullRequest.comments.length,
    review_comments: publishedInlineComments(pullRequest).length,
    commits: 1,
    additions: 1,
    deletions: 1,
    changed_files: 1,
  };
}

export function labelShape(world: World, repository: Repository, name: string): Json {
  const id = createHash('sha256').update(`${repository.id}/${name}`).digest().readUInt32BE();
  const url = `${repositoryUrls(world, repository).api}/labels/${encodeURIComponent(name)}`;
  return {
    id,
    node_id: `LA_${id}`,
    url,
    name,
    color: 'ededed',
    default: false,
    description: '',
    archived_at: null,
    archived_by: null,
  };
}

export function linksShape(links: Record<string, string>): Json {
  return Object.fromEntries(Object.entries(links).map(([name, href]) => [name, { href }]));
}

function sharedFields(world: World, artifact: Artifact, medium: Medium): Json {
  const urls = artifactUrls(world, artifact);
  const labels = medium === 'rest' ? artifact.labels : artifact.labels.toReversed();
  return {
    number: artifact.number,
    html_url: urls.web,
    comments_url: `${urls.issue}/comments`,
    title: artifact.title,
    body: artifact.body || (medium === 'rest' ? null : ''),
    state: artifact.closedAt ? 'closed' : 'open',
    user: userShape(world, artifact.user, medium),
    author_association: associationOf(artifact.repository, artifact.user),
    labels: labels.map((name) => labelShape(world, artifact.repository, name)),
    locked: false,
    assignee: null,
    assignees: [],
    milestone: null,
    created_at: artifact.createdAt,
    updated_at: artifact.updatedAt,
    closed_at: artifact.closedAt,
  };
}

function diffFields(webUrl: string, { pull, closedAt }: Artifact): Json {
  return { diff_url: `${webUrl}.diff`, patch_url: `${webUrl}.patch`, merged_at: pull?.merge ? closedAt : null };
}

function branchShape(world: World, repository: Repository, { branch, sha }: Pull['base']): Json {
  const { owner } = repository;
  return {
    label: `${owner.login}:${branch}`,
    ref: branch,
    sha,
    user: userShape(world, owner),
    repo: repositoryShape(world, repository),
  };
}
