import { Router } from 'express';
import pTimeout from 'p-timeout';
import type { Registry } from 'prom-client';
import { sendProblem } from '../platform/http/problem.js';
import type { Callers } from './callers.js';

/** By name, all that a webhook needs. Each rejects while its subject is not there. */
export type ReadinessChecks = Record<string, () => Promise<unknown>>;

export function operationsRoutes(checks: ReadinessChecks, registry: Registry, callers: Callers): Router {
  return (
    Router()
      .get('/healthz', (_request, response) => {
        response.json({ status: 'ok' });
      })

      .get('/readyz', async (_request, response) => {
        const results = await Promise.allSettled(
          Object.values(checks).map((check) => pTimeout(check(), { milliseconds: 3000 })),
        );
        const missing = Object.keys(checks).filter((_name, index) => results[index]?.status === 'rejected');
        if (missing.length > 0) sendProblem(response, 503, `Waiting for ${missing.join(', ')}.`);
        else response.json({ status: 'ready' });
      })

      // This port faces the internet, and the metrics name agents.
      .get('/metrics', async (request, response) => {
        await callers.require('admin', request);
        response.type(registry.contentType).send(await registry.metrics());
      })
  );
}
