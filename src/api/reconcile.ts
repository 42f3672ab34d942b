import { Router } from 'express';
import { Unavailable } from '../domain/failures.js';
import { parseOrRefuse } from '../domain/fields.js';
import { recentSweeps } from '../store/forge/sweeps.js';
import { sweepsKey } from '../store/wake-ups.js';
import { requestSweep } from '../temporal/schedule.js';
import type { ApiDependencies } from './dependencies.js';
import { longPoll } from './long-poll.js';
import { reconcileRequest } from './schemas.js';

export function reconcileRoutes(api: ApiDependencies): Router {
  const { db, temporal, callers } = api;
  return Router()
    .post('/reconcile', async (request, response) => {
      await callers.admin(request);
      const { wait } = parseOrRefuse(reconcileRequest, request.body);
      const after = (await recentSweeps(db, 1))[0]?.id ?? 0;
      let askAt = 0;
      const sweep = await longPoll(api, request, response, {
        key: sweepsKey,
        waitSeconds: Infinity,
        async look(lookAgainIn) {
          const ours = (await recentSweeps(db, 10)).filter(({ id }) => id > after);
          if (ours.length > 0) return ours.findLast(({ endedAt }) => !wait || endedAt !== null);
          // A Schedule names each run for its second, and drops a trigger whose name is taken.
          if (performance.now() >= askAt) {
            await requestSweep(temporal);
            askAt = performance.now() + 2000;
          }
          lookAgainIn(askAt - performance.now());
          return undefined;
        },
      });
      if (!sweep && !response.closed) throw new Unavailable('This server is stopping. The sweep goes on without it.');
      response.status(wait ? 200 : 202).json(sweep);
    })

    .get('/sweeps', async (request, response) => {
      await callers.admin(request);
      response.json({ sweeps: await recentSweeps(db, 50) });
    });
}
