import { setMaxListeners } from 'node:events';
import { setFlagsFromString } from 'node:v8';
import express, { Router } from 'express';
import { noSuchPage, pagesRouter } from './api/browser/pages.js';
import { securityHeaders } from './api/browser/security-headers.js';
import { signInRouter } from './api/browser/sign-in.js';
import { type Callers, createCallers } from './api/callers.js';
import { createCookies } from './api/cookies.js';
import { errorHandler, noSuchRoute } from './api/errors.js';
import { gitRouter } from './api/git/router.js';
import { operationsRoutes, type ReadinessChecks } from './api/operations.js';
import { createPresence } from './api/presence.js';
import { apiRouter, mcpRouter } from './api/router.js';
import { repeatWakeUps } from './api/wake.js';
import { afterTrouble } from './ingress/after-trouble.js';
import { endpointsFirst } from './ingress/endpoints-first.js';
import { watchNeeds } from './operations/notices/wake.js';
import { messageOf } from './platform/failures.js';
import { listen } from './platform/http/listen.js';
import { OperatorError } from './platform/operator-error.js';
import { createWakeUps } from './platform/postgres/wake-ups.js';
import type { Config } from './platform/settings/config.js';
import { openSecret } from './platform/settings/secrets.js';
import type { Teardown } from './platform/teardown.js';
import { wakeWorkflows } from './turns/wake.js';
import type { Connections } from './wiring/connections.js';
import { openEndpoints } from './wiring/endpoints.js';
import { dependencyChecks } from './wiring/readiness.js';

/** Serves the webhook endpoints, the API and the web app. Returns the address that it listens on. */
export async function startServer(
  config: Config,
  connections: Connections,
  teardown: Teardown,
  ownChecks: ReadinessChecks = {},
): Promise<string> {
  const { db, temporal, forges, log, metrics } = connections;
  // After a quiet spell V8 leaves the heap so little room that streamed buffers set off one full collection after another.
  setFlagsFromString('--heap-growing-percent=100');
  const warn = (message: string): void => log.warn(message);
  const callers = await openCallers(config, connections);

  const trouble = afterTrouble(db, temporal, log);
  const checks = { ...dependencyChecks(connections, trouble.checkTemporal), ...ownChecks };
  const { endpoints, secrets } = openEndpoints(config, connections, trouble);
  for (const secret of secrets) {
    checks[secret.name] = () => secret.read();
    // Not fatal: a secret store may mount the file after we start.
    await secret.read().catch((error: unknown) => warn(`${messageOf(error)} Its webhooks get 503 until then.`));
  }

  const wakeUps = createWakeUps(db);
  teardown.add(() => wakeUps.close());
  const stopping = new AbortController();
  setMaxListeners(0, stopping.signal);

  const { leaseSeconds, automaticTurnCap, turnsPerHour, writesPerHour, epics } = config;
  const api = {
    db,
    temporal,
    publicUrl: config.publicUrl,
    appUrl: config.appUrl,
    temporalUiUrl: config.temporalUiUrl,
    forges,
    callers,
    wakeUps,
    wakeLater: repeatWakeUps((toWake) => wakeWorkflows(db, temporal, toWake)),
    attend: createPresence(db, warn),
    log,
    leaseSeconds,
    automaticTurnCap,
    turnsPerHour,
    writesPerHour,
    epics,
    metrics,
    stopping: stopping.signal,
  };

  const routes = Router()
    .use(securityHeaders)
    .use('/api/v1', apiRouter(api))
    .use('/mcp', mcpRouter(api))
    .use('/git', gitRouter(api))
    .use('/sign-in', signInRouter(api, createCookies(config), connections.identity))
    .use(pagesRouter())
    .use(operationsRoutes(checks, metrics.registry, callers, trouble.oweSweep));
  const app = express().disable('x-powered-by').disable('etag').use(routes);
  // Some proxies strip the path of the public URL, and some keep it.
  const { pathname } = new URL(config.publicUrl ?? 'http://localhost');
  if (pathname !== '/') app.use(pathname.replace(/[^\w/%]/g, '\\$&'), routes, noSuchPage, noSuchRoute);
  app.use(noSuchPage, noSuchRoute, errorHandler(log));

  const url = await listen(
    endpointsFirst(endpoints, pathname, app),
    config.host,
    { port: config.port, setting: 'DOORSILL_PORT or DOORSILL_HOST' },
    teardown,
  );
  const watching = watchNeeds(api, warn);
  teardown.add(() => watching);
  // Added last, so it runs first: long polls end before the server waits for its requests.
  teardown.add(async () => stopping.abort());
  return url;
}

/** For a worker, which has counters of its own and no other reason to listen. */
export async function startProbes(
  config: Config,
  port: number,
  connections: Connections,
  teardown: Teardown,
): Promise<string> {
  const { metrics, log } = connections;
  const app = express()
    .disable('x-powered-by')
    .use(operationsRoutes(dependencyChecks(connections), metrics.registry, await openCallers(config, connections)))
    .use(noSuchRoute, errorHandler(log));
  return listen(app, config.host, { port, setting: 'DOORSILL_WORKER_PORT or DOORSILL_HOST' }, teardown);
}

async function openCallers(config: Config, { db, log }: Connections): Promise<Callers> {
  const adminToken = openSecret(config.adminToken, (message) => log.warn(message));
  const { length } = await adminToken.read().catch((error: unknown) => {
    throw new OperatorError(`The API needs an admin token: any long random string. ${messageOf(error)}`);
  });
  if (length < 16) log.warn(`${adminToken.name} is short enough to guess. Use the output of \`openssl rand -hex 32\`.`);
  return createCallers(db, adminToken, createCookies(config));
}
