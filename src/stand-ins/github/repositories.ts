import { spawnSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import type { Association, Commit, Permission, Repository, User } from './records.js';
import { getOrCreate, PEOPLE, type World } from './world.js';

export const DEFAULT_BRANCH = 'main';

export function addRepository(
  world: World,
  fields: Pick<Repository, 'owner' | 'name' | 'private' | 'fork' | 'resolveBranch' | 'gitDirectory'>,
): Repository {
  const repository: Repository = {
    ...world.identify('R'),
    ...fields,
    createdAt: world.clock.now(),
    // To an App, a member whose membership is private looks like any contributor.
    collaborators: new Map(
      Object.values(PEOPLE).map((login) => [world.user(login), { permission: 'write', association: 'CONTRIBUTOR' }]),
    ),
    branches: new Map([[DEFAULT_BRANCH, newSha()]]),
    commits: new Map(),
    artifacts: new Map(),
    pullsByHead: new Map(),
    checkRuns: new Map(),
    workflowIds: new Map(),
    protections: new Map(),
  };
  claimName(world, repository);
  world.repositoriesById.set(String(repository.id), repository);
  return repository;
}

/** Taking another repository's former name ends its redirect, as on GitHub. */
export function claimName(world: World, repository: Repository, name = repository.name): void {
  const key = fullName({ ...repository, name }).toLowerCase();
  const holder = world.repositories.get(key);
  if (holder && holder !== repository && fullName(holder).toLowerCase() === key) {
    throw new Error(`The GitHub stand-in already has a repository ${key}.`);
  }
  repository.name = name;
  world.repositories.set(key, repository);
}

export function forkOf(world: World, { name }: Repository, owner: User): Repository {
  const existing = world.repositories.get(`${owner.login}/${name}`.toLowerCase());
  return existing ?? addRepository(world, { owner, name, private: false, fork: true });
}

export function fullName({ owner, name }: Repository): string {
  return `${owner.login}/${name}`;
}

export function permissionOf(repository: Repository, user: User): Permission {
  if (user === repository.owner) return 'admin';
  const granted = repository.collaborators.get(user)?.permission ?? 'none';
  return granted === 'none' && !repository.private && user.type !== 'Bot' ? 'read' : granted;
}

export function associationOf(repository: Repository, user: User | null): Association {
  if (user === repository.owner) return 'OWNER';
  return (user && repository.collaborators.get(user)?.association) ?? 'NONE';
}

export function branchSha(repository: Repository, branch: string): string | undefined {
  const tip = askGit(repository, 'rev-parse', '--quiet', '--verify', `refs/heads/${branch}`);
  return repository.resolveBranch?.(branch) ?? tip?.trim() ?? repository.branches.get(branch);
}

/** What git prints in the bare repository behind it. Undefined if it has none, or git fails. */
export function askGit({ gitDirectory }: Repository, ...words: string[]): string | undefined {
  if (!gitDirectory) return undefined;
  const { status, stdout } = spawnSync('git', ['-C', gitDirectory, ...words], { encoding: 'utf8' });
  return status === 0 ? stdout : undefined;
}

export function commitOf(repository: Repository, sha: string): Commit {
  return getOrCreate(repository.commits, sha, () => ({ repository, sha, pulls: new Set(), suites: [], statuses: [] }));
}

export function newSha(): string {
  return randomBytes(20).toString('hex');
}
