import type { Artifact, Comment, Pull, PullRequest, Repository, User } from './records.js';
import { validationFailed, type Refusal } from './refusal.js';
import { askGit, branchSha, commitOf } from './repositories.js';
import { getOrCreate, type World } from './world.js';

type ArtifactFields = Pick<Artifact, 'title' | 'body' | 'user' | 'labels'>;

interface PullFields {
  headRepository: Repository;
  head: string;
  base: string;
  draft: boolean;
}

export function addIssue(world: World, repository: Repository, fields: ArtifactFields): Artifact {
  const issue = addArtifact(world, repository, fields);
  world.nodes.set(issue.nodeId, issue);
  return issue;
}

export function addPullRequest(
  world: World,
  repository: Repository,
  fields: ArtifactFields,
  wanted: PullFields,
): PullRequest {
  const headSha = branchSha(wanted.headRepository, wanted.head);
  const baseSha = branchSha(repository, wanted.base);
  if (!baseSha) throw refused({ field: 'base', code: 'invalid' });
  if (!headSha) throw refused({ field: 'head', code: 'invalid' });
  const { login } = wanted.headRepository.owner;
  const siblings = getOrCreate(repository.pullsByHead, headKey(login, wanted.head), () => []);
  if (siblings.some(({ closedAt, pull }) => !closedAt && pull.base.branch === wanted.base)) {
    throw refused({ code: 'custom', message: `A pull request already exists for ${login}:${wanted.head}.` });
  }
  if (headSha === baseSha)
    throw refused({ code: 'custom', message: `No commits between ${wanted.base} and ${wanted.head}` });

  const pull: Pull = {
    ...world.identify('PR'),
    head: { repository: wanted.headRepository, branch: wanted.head, sha: headSha },
    base: { branch: wanted.base, sha: baseSha },
    draft: wanted.draft,
    mergeable: null,
    requestedReviewers: [],
    queueRemovals: [],
    reviews: [],
    inlineComments: [],
  };
  const pullRequest = Object.assign(addArtifact(world, repository, fields), { pull });
  siblings.push(pullRequest);
  askGit(repository, 'update-ref', `refs/pull/${pullRequest.number}/head`, headSha);
  commitOf(repository, headSha).pulls.add(pullRequest);
  world.nodes.set(pull.nodeId, pullRequest);
  return pullRequest;
}

/** Returns the base that it had. */
export function changeBase(world: World, pullRequest: PullRequest, branch: string): Pull['base'] {
  const { pull, repository, closedAt } = pullRequest;
  const [before, sha] = [pull.base, branchSha(repository, branch)];
  if (closedAt)
    throw refused({
      field: 'base',
      code: 'invalid',
      message: 'Cannot change the base branch of a closed pull request.',
    });
  if (!sha)
    throw refused({ field: 'base', code: 'invalid', message: `Proposed base branch '${branch}' was not found` });
  if (branch === before.branch) return before;
  Object.assign(pull, { base: { branch, sha }, mergeable: null, isBeingWorkedOut: false });
  pullRequest.updatedAt = world.clock.tick();
  return before;
}

export function addComment(world: World, artifact: Artifact, user: User | null, body: string): Comment {
  artifact.updatedAt = world.clock.tick();
  const comment = { ...world.identify('IC'), user, body, createdAt: artifact.updatedAt };
  artifact.comments.push(comment);
  return comment;
}

/** GitHub forgets whether a pull request can be merged until it has worked that out again. */
export function moveHead(world: World, pullRequest: PullRequest, sha: string): void {
  const { head } = pullRequest.pull;
  head.sha = sha;
  head.repository.branches.set(head.branch, sha);
  Object.assign(pullRequest.pull, { mergeable: null, isBeingWorkedOut: false, isBehind: false, isQueued: false });
  askGit(pullRequest.repository, 'update-ref', `refs/pull/${pullRequest.number}/head`, sha);
  pullRequest.updatedAt = world.clock.tick();
  commitOf(pullRequest.repository, sha).pulls.add(pullRequest);
}

export function headKey(owner: string, branch: string): string {
  return `${owner.toLowerCase()}:${branch}`;
}

export function stateOf({ closedAt, pull }: Artifact): 'open' | 'closed' | 'merged' {
  if (pull?.merge) return 'merged';
  return closedAt ? 'closed' : 'open';
}

export function isFromFork({ repository, pull }: PullRequest): boolean {
  return pull.head.repository !== repository;
}

function addArtifact(world: World, repository: Repository, fields: ArtifactFields): Artifact {
  const now = world.clock.tick();
  const number = repository.artifacts.size + 1;
  const times = { createdAt: now, updatedAt: now, closedAt: null };
  const artifact = { ...world.identify('I'), ...fields, ...times, repository, number, comments: [] };
  repository.artifacts.set(number, artifact);
  return artifact;
}

function refused(error: Record<string, string>): Refusal {
  return validationFailed({ resource: 'PullRequest', ...error });
}
