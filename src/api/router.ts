import { type RequestHandler, Router } from 'express';
import { onlyTopicOf } from '../accounts/account.js';
import { Refusal } from '../platform/failures.js';
import { parseOrRefuse } from '../platform/fields.js';
import { runnerFileJsonSchema } from '../platform/settings/runner-schema.js';
import type { ApiDependencies } from './dependencies.js';
import { placeOf } from './in-flight.js';
import { readJson } from './limits.js';
import type { Route } from './route.js';
import { routes } from './routes/index.js';

export function apiRouter(api: ApiDependencies): Router {
  const router = Router()
    .get('/openapi.json', async (_request, response) => {
      response.json((await import('./openapi.js')).openApiDocument());
    })
    .get('/doorsill.schema.json', (_request, response) => {
      response.json(runnerFileJsonSchema());
    })
    // Before the body is read, so that a stranger cannot make us parse megabytes.
    .use(api.callers.limit)
    .use((_request, response, next) => {
      response.set('Cache-Control', 'no-store');
      next();
    });

  function mount({ on }: Route, handler: RequestHandler): void {
    const [method = '', path = ''] = on.split(' ');
    router[method.toLowerCase() as 'get' | 'post' | 'put' | 'delete'](path, handler);
  }
  const add = (route: Route): void => mount(route, handlerFor(api, route));

  for (const route of routes) if (route.lane) mount(route, api.callers.cap[route.lane]);
  router.use(api.callers.cap.requests);
  routes.filter(({ bytes }) => bytes === 'request').forEach(add);
  router.use(readJson);
  routes.filter(({ bytes }) => bytes !== 'request').forEach(add);
  return router;
}

function handlerFor(api: ApiDependencies, route: Route): RequestHandler {
  return async (request, response) => {
    const caller = await api.callers.require(route.access, request);
    if (onlyTopicOf(caller) && !route.takesTopicToken)
      throw new Refusal('forbidden', "A topic token opens only its topic's tools, messages, files and repositories.");
    const params = route.params && parseOrRefuse(route.params, request.params);
    const query = route.query && parseOrRefuse(route.query, request.query);
    const given: unknown = request.body ?? {};
    const body = route.readBody ? route.readBody(given) : route.body && parseOrRefuse(route.body, given);
    response.status(route.statuses?.[0] ?? 200);
    if (route.streams) placeOf(request).leave();
    const answer = await route.handle({ api, caller, params, query, body, request, response });
    if (route.streams || route.bytes === 'answer') return;
    if (answer === undefined) response.sendStatus(204);
    else response.json(answer);
  };
}

/** The MCP SDK checks no token. It is loaded at its first use, since many teams never call it. */
export function mcpRouter(api: ApiDependencies): Router {
  return Router()
    .use(async (request, _response, next) => {
      await api.callers.require('agent', request);
      next();
    })
    .all('/', api.callers.limit, api.callers.cap.requests, readJson, async (request, response) => {
      await (await import('./mcp.js')).serveMcp(api, await api.callers.require('agent', request), request, response);
    });
}
