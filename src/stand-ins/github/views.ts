import { artifactUrls } from './artifact-shapes.js';
import { stateOf } from './artifacts.js';
import type { Artifact, Comment, Repository, Review } from './records.js';
import type { ArtifactRef } from './references.js';
import { fullName } from './repositories.js';
import type { World } from './world.js';

export interface RepositoryView {
  id: string;
  nodeId: string;
  owner: string;
  name: string;
  fullName: string;
}

export interface CommentView {
  id: string;
  /** The login as REST has it. */
  author: string | null;
  body: string;
  /** Who has reacted to it with eyes. */
  eyes: string[];
}

/** A copy of one moment, with IDs as text. It serves as a reference to the artifact in every action. */
export interface ArtifactView extends ArtifactRef {
  kind: 'issue' | 'pull_request';
  /** For a pull request, its own and not its issue's. */
  id: string;
  nodeId: string;
  url: string;
  title: string;
  body: string;
  author: string | null;
  eyes: string[];
  state: 'open' | 'closed' | 'merged';
  labels: string[];
  updatedAt: string;
  comments: CommentView[];
  reviews: (CommentView & { state: Review['state'] })[];
  inlineComments: (CommentView & {
    path: string;
    line?: number;
    reviewId: string;
    inReplyTo?: string;
    isResolved?: boolean;
  })[];
  /** These four are absent from an issue. */
  branch?: string;
  base?: string;
  headSha?: string;
  draft?: boolean;
}

export function repositoryView(repository: Repository): RepositoryView {
  const { id, nodeId, owner, name } = repository;
  return { id: String(id), nodeId, owner: owner.login, name, fullName: fullName(repository) };
}

export function artifactView(world: World, artifact: Artifact): ArtifactView {
  const { pull, number, title, updatedAt } = artifact;
  const { id, nodeId } = pull ?? artifact;
  const commentView = (said: Pick<Comment, 'id' | 'nodeId' | 'user' | 'body'>): CommentView => ({
    id: String(said.id),
    author: said.user?.login ?? null,
    body: said.body,
    eyes: [...(world.eyes.get(said.nodeId) ?? [])],
  });
  return {
    ...commentView({ ...artifact, id, nodeId }),
    repo: fullName(artifact.repository),
    number,
    kind: pull ? 'pull_request' : 'issue',
    nodeId,
    url: artifactUrls(world, artifact).web,
    title,
    state: stateOf(artifact),
    labels: [...artifact.labels],
    updatedAt,
    comments: artifact.comments.map(commentView),
    reviews: (pull?.reviews ?? []).map((review) => ({ ...commentView(review), state: review.state })),
    inlineComments: (pull?.inlineComments ?? []).map((comment) => {
      const { path, line, review, inReplyTo, isResolved } = comment;
      return {
        ...commentView(comment),
        path,
        line,
        reviewId: String(review.id),
        inReplyTo: inReplyTo?.toString(),
        isResolved,
      };
    }),
    ...(pull && { branch: pull.head.branch, base: pull.base.branch, headSha: pull.head.sha, draft: pull.draft }),
  };
}
