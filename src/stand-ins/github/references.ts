import type { Artifact, Commit, PullRequest, Repository } from './records.js';
import { commitOf } from './repositories.js';
import type { World } from './world.js';

/** `owner/name`, or what `createRepository` returned. A former name still works. */
export type RepositoryRef = string | { fullName: string };

export interface ArtifactRef {
  /** `owner/name`. */
  repo: string;
  number: number;
}

/** A pull request stands for its present head. */
export type CommitRef = ArtifactRef | { repo: string; sha: string };

export function known<Found>(found: Found | undefined, what: string): Found {
  if (found === undefined) throw new Error(`The GitHub stand-in has no ${what}.`);
  return found;
}

export function isPullRequest(artifact: Artifact): artifact is PullRequest {
  return artifact.pull !== undefined;
}

export function isPresent(artifact: Artifact): boolean {
  return !artifact.deleted && !artifact.transferredTo;
}

export function knownRepository(world: World, ref: RepositoryRef): Repository {
  const name = typeof ref === 'string' ? ref : ref.fullName;
  return known(world.repositories.get(name.toLowerCase()), `repository ${name}`);
}

export function knownArtifact(world: World, { repo, number }: ArtifactRef): Artifact {
  const artifact = knownRepository(world, repo).artifacts.get(number);
  return known(artifact && isPresent(artifact) ? artifact : undefined, `${repo}#${number}`);
}

export function knownPullRequest(world: World, ref: ArtifactRef): PullRequest {
  const artifact = knownArtifact(world, ref);
  return known(isPullRequest(artifact) ? artifact : undefined, `pull request ${ref.repo}#${ref.number}`);
}

export function knownCommit(world: World, ref: CommitRef): Commit {
  const sha = 'sha' in ref ? ref.sha : knownPullRequest(world, ref).pull.head.sha;
  return commitOf(knownRepository(world, ref.repo), sha);
}
