import { z } from 'zod';
import type { Access, Scope } from './access.js';
import { appShape, installationShape, profileShape } from './account-shapes.js';
import { parseJson, type Routes } from './call.js';
import { page } from './page.js';
import { grants, NOT_ACCESSIBLE } from './permissions.js';
import type { AppPermissions, Installation } from './records.js';
import { found, Refusal } from './refusal.js';
import { locateRepository, underBothNames } from './repository-routes.js';
import { repositoryShape } from './repository-shape.js';
import type { World } from './world.js';

const narrowing = z.object({
  repositories: z.array(z.string()).optional(),
  permissions: z.record(z.string(), z.enum(['read', 'write'])).optional(),
});

/** A token can be given less than its installation has, and never more. It always has Metadata. */
function narrowed(installation: Installation, { repositories: names, permissions }: z.infer<typeof narrowing>): Scope {
  const repositories = names?.map((name) => {
    const repository = [...installation.repositories].find((one) => one.name.toLowerCase() === name.toLowerCase());
    if (repository) return repository;
    throw new Refusal(
      422,
      'There is at least one repository that does not exist or is not accessible to the parent installation.',
    );
  });
  const asked = Object.entries(permissions ?? {}) as [keyof AppPermissions, 'read' | 'write'][];
  if (!asked.every(([name, level]) => grants(installation.permissions, name, level)))
    throw new Refusal(422, 'The permissions requested are not granted to this installation.');
  return { repositories, permissions: permissions ? { metadata: 'read', ...permissions } : installation.permissions };
}

export function accountRoutes(world: World, access: Access): Routes {
  return {
    'GET /app': ({ token }) => ({ body: appShape(world, access.app(token)) }),

    'GET /app/hook/config': ({ token }) => ({
      body: { url: found(access.app(token).webhookUrl), content_type: 'json', secret: '********', insecure_ssl: '0' },
    }),

    'GET /app/installations': ({ token }) => {
      const app = access.app(token);
      const installations = [...world.installations].filter((installation) => installation.app === app);
      return { body: installations.map((installation) => installationShape(world, installation)) };
    },

    'POST /app/installations/:id/access_tokens': ({ token, params, text }) => {
      const app = access.app(token);
      const installation = found(
        [...world.installations].find((each) => each.app === app && String(each.id) === params.id),
      );
      const scope = narrowed(installation, parseJson(text, narrowing));
      const repositories = scope.repositories?.map((one) => repositoryShape(world, one));
      const granted = { permissions: scope.permissions, repository_selection: 'selected', repositories };
      return { status: 201, body: { ...access.issueToken(installation, scope), ...granted } };
    },

    ...underBothNames('GET /installation', (call) => {
      const app = access.app(call.token);
      const { repository } = locateRepository(world, call, (candidate) => !!world.installation(app, candidate));
      return { body: installationShape(world, found(world.installation(app, repository))) };
    }),

    'GET /users/:login/installation': ({ token, params: { login = '' } }) => {
      const app = access.app(token);
      const owner = world.users.get(login.toLowerCase());
      const installation = [...world.installations].find((each) => each.app === app && each.owner === owner);
      return { body: installationShape(world, found(installation)) };
    },
    'GET /installation/repositories': ({ token, query }) => {
      const { installation } = access.caller(token);
      if (!installation) throw new Refusal(403, 'You must authenticate with an installation access token.');
      const all = [...installation.repositories];
      const listed = page({ query, permanentUrl: `${world.apiUrl}/installation/repositories` }, all, (one) =>
        repositoryShape(world, one),
      );
      return {
        ...listed,
        body: { total_count: all.length, repository_selection: 'selected', repositories: listed.body },
      };
    },
    'GET /user': ({ token }) => {
      const { user, installation } = access.caller(token);
      if (installation) throw new Refusal(403, NOT_ACCESSIBLE);
      return { body: profileShape(world, user) };
    },

    'GET /users/:login': ({ token, params: { login = '' } }) => {
      if (token) access.caller(token);
      return { body: profileShape(world, found(world.users.get(login.toLowerCase()))) };
    },
  };
}
