import type { Access } from './access.js';
import { appShape, installationShape, profileShape } from './account-shapes.js';
import type { Routes } from './call.js';
import { found, Refusal } from './refusal.js';
import { locateRepository, underBothNames } from './repository-routes.js';
import type { World } from './world.js';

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

    'POST /app/installations/:id/access_tokens': ({ token, params }) => {
      const app = access.app(token);
      const installation = found(
        [...world.installations].find((each) => each.app === app && String(each.id) === params.id),
      );
      const scope = { permissions: app.permissions, repository_selection: 'selected' };
      return { status: 201, body: { ...access.issueToken(installation), ...scope } };
    },

    ...underBothNames('GET /installation', (call) => {
      const app = access.app(call.token);
      const { repository } = locateRepository(world, call, (candidate) => !!world.installation(app, candidate));
      return { body: installationShape(world, found(world.installation(app, repository))) };
    }),

    'GET /user': ({ token }) => {
      const { user, installation } = access.caller(token);
      if (installation) throw new Refusal(403, 'Resource not accessible by integration');
      return { body: profileShape(world, user) };
    },

    'GET /users/:login': ({ token, params: { login = '' } }) => {
      if (token) access.caller(token);
      return { body: profileShape(world, found(world.users.get(login.toLowerCase()))) };
    },
  };
}
