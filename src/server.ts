import { once, setMaxListeners } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import express from 'express';
import { createCallers } from './api/callers.js';
import { errorHandler, noSuchRoute } from './api/errors.js';
import { operationsRoutes, type ReadinessChecks } from './api/operations.js';
import { apiRouter, mcpRouter } from './api/router.js';
import type { Config } from './config.js';
import type { Connections } from './connections.js';
import { messageOf } from './domain/failures.js';
import { OperatorError } from './domain/operator-error.js';
import { webhookHandler } from './ingress/door.js';
import { forgeEventHolder } from './ingress/forge-events.js';
import { githubDoor } from './ingress/github.js';
import { linearDoor } from './ingress/linear.js';
import { openSecret } from './secrets.js';
import { ping } from './store/database.js';
import { createWakeUps } from './store/wake-ups.js';
import type { Teardown } from './teardown.js';

/** Serves the webhook doors and the API. Returns the address that it listens on. */
export async function startServer(config: Config, connections: Connections, teardown: Teardown): Promise<string> {
  const { db, temporal, forges, log, metrics } = connections;
  const warn = (message: string): void => log.warn(message);
  const adminToken = openSecret(config.adminToken, warn);
  const { length } = await adminToken.read().catch((error: unknown) => {
    throw new OperatorError(`The API needs an admin token: any long random string. ${messageOf(error)}`);
  });
  if (length < 16) warn(`${adminToken.name} is short enough to guess. Use the output of \`openssl rand -hex 32\`.`);

  const checks: ReadinessChecks = {
    Postgres: () => ping(db),
    Temporal: () => temporal.workflowService.describeNamespace({ namespace: temporal.options.namespace }),
  };
  const linearSecret = openSecret(config.linear.webhookSecret, warn);
  const githubSecret = openSecret(config.github.webhookSecret, warn);
  for (const secret of [config.linear.enabled && linearSecret, config.github.enabled && githubSecret]) {
    if (!secret) continue;
    checks[secret.name] = () => secret.read();
    // Not fatal: a secret store may mount the file after we start.
    await secret.read().catch((error: unknown) => warn(`${messageOf(error)} Its webhooks get 503 until then.`));
  }

  const callers = createCallers(db, adminToken);
  const wakeUps = createWakeUps(db);
  teardown.add(() => wakeUps.close());
  const stopping = new AbortController();
  setMaxListeners(0, stopping.signal);

  const { leaseSeconds, automaticTurnCap } = config;
  const api = {
    db,
    temporal,
    forges,
    callers,
    wakeUps,
    log,
    leaseSeconds,
    automaticTurnCap,
    stopping: stopping.signal,
  };

  const app = express()
    .disable('x-powered-by')
    .disable('etag')
    .post('/webhooks', webhookHandler(linearDoor(linearSecret, config.linear, db, temporal), log, metrics))
    .post('/webhooks/github', webhookHandler(githubDoor(githubSecret, forgeEventHolder(db, temporal)), log, metrics))
    .use('/api/v1', apiRouter(api))
    .use('/mcp', mcpRouter(api))
    .use(operationsRoutes(checks, metrics.registry, callers))
    .use(noSuchRoute, errorHandler(log));

  // A request that takes longer to arrive than any provider waits for its answer is cut off.
  const server = createServer(
    { requestTimeout: 10_000, connectionsCheckingInterval: 500, keepAliveTimeout: 65_000 },
    app,
  );
  const url = await listen(server, config);
  teardown.add(() => {
    stopping.abort();
    return drain(server);
  });
  return url;
}

async function listen(server: Server, { host, port }: Config): Promise<string> {
  await once(server.listen(port, host), 'listening').catch((error: unknown) => {
    throw new OperatorError(
      `Cannot listen on ${host}:${port}. Change DOORSILL_PORT or DOORSILL_HOST. (${messageOf(error)})`,
    );
  });
  const { address, port: bound } = server.address() as AddressInfo;
  const reachable = ['0.0.0.0', '::'].includes(address) ? '127.0.0.1' : address;
  return `http://${reachable.includes(':') ? `[${reachable}]` : reachable}:${bound}`;
}

/** Lets requests in flight finish, and drops each connection as it falls idle. */
async function drain(server: Server): Promise<void> {
  const closeIdle = setInterval(() => server.closeIdleConnections(), 50);
  const closeAll = setTimeout(() => server.closeAllConnections(), 10_000);
  await once(server.close(), 'close');
  clearInterval(closeIdle);
  clearTimeout(closeAll);
}
