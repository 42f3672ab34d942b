import { Router } from 'express';
import pTimeout from 'p-timeout';
import type { Registry } from 'prom-client';
import { NotStoring } from '../platform/failures.js';
import { sendProblem } from '../platform/http/problem.js';
import type { Callers } from './callers.js';

/** By name, all that a webhook needs. Each rejects while its subject is not there. */
export type ReadinessChecks = Record<string, () => Promise<unknown>>;

/** `onReadyAgain` is called at the first good answer after a bad one. */
export function operationsRoutes(
  checks: ReadinessChecks,
  registry: Registry,
  callers: Callers,
  onReadyAgain?: () => void,
): Router {
  let wasReady = true;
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
        const causes = results.flatMap((result) =>
          result.status === 'rejected' && result.reason instanceof NotStoring ? result.reason.message : [],
        );
        const isReady = missing.length === 0;
        if (isReady && !wasReady) onReadyAgain?.();
        wasReady = isReady;
        if (isReady) response.json({ status: 'ready' });
        else sendProblem(response, 503, [`Waiting for ${missing.join(', ')}.`, ...causes].join(' '));
      })

      // This port faces the internet, and the metrics name agents.
      .get('/metrics', async (request, response) => {
        await callers.require('admin', request);
        response.type(registry.contentType).send(await registry.metrics());
      })
  );
}
