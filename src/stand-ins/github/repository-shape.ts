import { userShape } from './account-shapes.js';
import type { Json, Repository } from './records.js';
import { DEFAULT_BRANCH, fullName } from './repositories.js';
import type { World } from './world.js';

// Nobody follows these links, but they give a payload its true weight.
const LINKS = `archive assignees blobs branches collaborators comments commits compare contents contributors deployments
  downloads events forks git_commits git_refs git_tags hooks issue_comment issue_events issues keys labels languages
  merges milestones notifications pulls releases stargazers statuses subscribers subscription tags teams trees`.split(
  /\s+/,
);

const COUNTS = `forks forks_count network_count open_issues open_issues_count size stargazers_count subscribers_count
  watchers watchers_count`.split(/\s+/);

export function repositoryUrls(world: World, repository: Repository): { api: string; web: string } {
  const name = fullName(repository);
  return { api: `${world.apiUrl}/repos/${name}`, web: `${world.webUrl}/${name}` };
}

export function repositoryReference(repository: Repository): Json {
  const { id, nodeId, name } = repository;
  return { id, node_id: nodeId, name, full_name: fullName(repository), private: repository.private };
}

export function repositoryShape(world: World, repository: Repository): Json {
  const { api, web } = repositoryUrls(world, repository);
  return {
    ...repositoryReference(repository),
    owner: userShape(world, repository.owner),
    visibility: repository.private ? 'private' : 'public',
    fork: repository.fork,
    default_branch: DEFAULT_BRANCH,
    url: api,
    html_url: web,
    svn_url: web,
    clone_url: `${web}.git`,
    git_url: `git://127.0.0.1/${fullName(repository)}.git`,
    ssh_url: `git@127.0.0.1:${fullName(repository)}.git`,
    ...Object.fromEntries(LINKS.map((name) => [`${name}_url`, `${api}/${name}`])),
    ...Object.fromEntries(COUNTS.map((name) => [name, 0])),
    description: null,
    homepage: null,
    language: null,
    license: null,
    mirror_url: null,
    archived: false,
    disabled: false,
    has_issues: true,
    has_discussions: false,
    has_downloads: false,
    has_pages: false,
    has_projects: false,
    has_wiki: false,
    created_at: repository.createdAt,
    updated_at: repository.createdAt,
    pushed_at: repository.createdAt,
  };
}
