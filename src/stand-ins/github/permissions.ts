// What an App must have been granted, by GitHub's tables of permissions for endpoints and for webhook events.
import type { Caller } from './access.js';
import type { RepositoryCall } from './call.js';
import type { AppPermissions, Repository } from './records.js';
import { Refusal } from './refusal.js';

type Name = keyof AppPermissions;
type Level = 'read' | 'write';

export const NOT_ACCESSIBLE = 'Resource not accessible by integration';

/** Any one of a route's permissions will do. A GET needs read, and anything else needs write. */
const ROUTES: Record<string, Name[]> = {
  'GET /': ['metadata'],
  'GET /collaborators/:login/permission': ['metadata'],
  'GET /issues': ['issues'],
  'POST /issues': ['issues'],
  'GET /issues/:number': ['issues', 'pull_requests'],
  'GET /issues/:number/comments': ['issues', 'pull_requests'],
  'POST /issues/:number/comments': ['issues', 'pull_requests'],
  'GET /issues/comments/:id': ['issues', 'pull_requests'],
  'GET /pulls/comments/:id': ['pull_requests'],
  'GET /pulls/:number/reviews/:id': ['pull_requests'],
  'GET /pulls': ['pull_requests'],
  'POST /pulls': ['pull_requests'],
  'GET /pulls/:number': ['pull_requests', 'contents'],
  'PATCH /pulls/:number': ['pull_requests'],
  'GET /pulls/:number/reviews': ['pull_requests'],
  'POST /pulls/:number/reviews': ['pull_requests'],
  'GET /pulls/:number/comments': ['pull_requests'],
  'POST /pulls/:number/comments/:id/replies': ['pull_requests'],
  'GET /commits/:ref/pulls': ['pull_requests'],
  'GET /commits/:ref/check-runs': ['checks'],
  'GET /check-runs/:id': ['checks'],
  'GET /check-runs/:id/annotations': ['checks'],
  'GET /commits/:ref/status': ['statuses'],
  'GET /commits/:ref/statuses': ['statuses'],
  'GET /rules/branches/:branch': ['metadata'],
  'GET /branches/:branch': ['contents'],
  'PATCH /git/refs/*ref': ['contents'],
  'DELETE /git/refs/*ref': ['contents'],
  'GET /actions/runs': ['actions'],
  'GET /actions/jobs/:id/logs': ['actions'],
};

/** An App hears an event only if it may read this. */
export const EVENTS: Record<string, Name> = {
  check_run: 'checks',
  check_suite: 'checks',
  issue_comment: 'issues',
  issues: 'issues',
  pull_request: 'pull_requests',
  pull_request_review: 'pull_requests',
  pull_request_review_comment: 'pull_requests',
  pull_request_review_thread: 'pull_requests',
  push: 'contents',
  repository: 'metadata',
  status: 'statuses',
};

export function grants(permissions: AppPermissions, name: Name, level: Level = 'read'): boolean {
  return permissions[name] === 'write' || permissions[name] === level;
}

/** What is in both, at the lower level. */
export function common(one: AppPermissions, other: AppPermissions): AppPermissions {
  const names = (Object.keys(one) as Name[]).filter((name) => grants(one, name) && grants(other, name));
  return Object.fromEntries(names.map((name) => [name, one[name] === 'write' ? other[name] : 'read']));
}

/** Reading a public repository takes no permission, and a person's token has all that the person has. */
export function may({ permissions }: Caller, repository: Repository, name: Name, level: Level = 'read'): boolean {
  return !permissions || (level === 'read' && !repository.private) || grants(permissions, name, level);
}

/** Throws at once for a route that the table lacks, so that none is served unguarded. */
export function guardOf(route: string): (call: RepositoryCall) => void {
  const names = ROUTES[route];
  if (!names) throw new Error(`The GitHub stand-in has no permission for ${route}.`);
  const level = route.startsWith('GET') ? 'read' : 'write';
  const header = { 'X-Accepted-GitHub-Permissions': names.map((name) => `${name}=${level}`).join('; ') };

  return ({ caller, repository, params }) => {
    // The routes that issues and pull requests share go by what the number is.
    const artifact = route.includes('/issues/:number') ? repository.artifacts.get(Number(params.number)) : undefined;
    const fitting: Name[] = artifact ? [artifact.pull ? 'pull_requests' : 'issues'] : names;
    if (!fitting.some((name) => may(caller, repository, name, level)))
      throw new Refusal(403, NOT_ACCESSIBLE, {}, header);
  };
}
