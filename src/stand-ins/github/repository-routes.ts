import { canSee, type Access } from './access.js';
import { userShape } from './account-shapes.js';
import type { Call, RepositoryCall, Routes } from './call.js';
import { guardOf } from './permissions.js';
import type { Permission, Repository } from './records.js';
import { found, moved, Refusal } from './refusal.js';
import { fullName, permissionOf } from './repositories.js';
import { repositoryShape } from './repository-shape.js';
import type { World } from './world.js';

/** `permission` knows only the oldest roles; `role_name` has them all. */
const BASE_ROLES: Partial<Record<Permission, Permission>> = { maintain: 'write', triage: 'read' };

/** Serves a repository's own routes and the given ones, to callers who may use them. */
export function repositoryRoutes(world: World, access: Access, others: Routes<RepositoryCall>): Routes {
  const routes: Routes<RepositoryCall> = {
    'GET /': ({ repository }) => ({ body: repositoryShape(world, repository) }),

    'GET /collaborators/:login/permission': ({ repository, params: { login = '' } }) => {
      const user = world.users.get(login.toLowerCase());
      if (!user) throw new Refusal(404, `${login} is not a user`);
      const role = permissionOf(repository, user);
      const named = { role_name: role === 'none' ? '' : role };
      return {
        body: { permission: BASE_ROLES[role] ?? role, ...named, user: { ...userShape(world, user), ...named } },
      };
    },
    ...others,
  };

  const guarded = Object.entries(routes).map(([route, handler]) => {
    const guard = guardOf(route);
    return underBothNames(route, (call) => {
      const caller = access.caller(call.token);
      const located = { ...call, ...locateRepository(world, call, (repository) => canSee(caller, repository)), caller };
      guard(located);
      return handler(located);
    });
  });
  return Object.fromEntries(guarded.flatMap((pair) => Object.entries(pair)));
}

export function underBothNames(route: string, handler: Routes[string]): Routes {
  const under = (prefix: string): string => route.replace(' ', ` ${prefix}`).replace(/\/$/, '');
  return { [under('/repos/:owner/:repo')]: handler, [under('/repositories/:repositoryId')]: handler };
}

/** A former name is redirected, but only for a caller who may see the repository. */
export function locateRepository(
  world: World,
  { method, path, params: { owner, repo, repositoryId }, query }: Call,
  isVisible: (repository: Repository) => boolean,
): Pick<RepositoryCall, 'repository' | 'permanentUrl'> {
  const name = `${owner}/${repo}`.toLowerCase();
  const candidate = repositoryId ? world.repositoriesById.get(repositoryId) : world.repositories.get(name);
  const repository = found(candidate && isVisible(candidate) ? candidate : undefined);
  const rest = path.replace(/^\/(repos\/[^/]+|repositories)\/[^/]+/, '');
  const permanentUrl = `${world.apiUrl}/repositories/${repository.id}${rest}`;
  if (!repositoryId && name !== fullName(repository).toLowerCase()) {
    throw moved(method, query.size > 0 ? `${permanentUrl}?${query.toString()}` : permanentUrl);
  }
  return { repository, permanentUrl };
}
