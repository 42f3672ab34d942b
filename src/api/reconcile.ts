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
      await requestSweep(temporal);
      if (!wait) return void response.status(202).json({ after });

      const sweep = await longPoll(api, request, response, {
        key: sweepsKey,
        waitSeconds: Infinity,
        look: async () => (await recentSweeps(db, 10)).findLast(({ id, endedAt }) => id > after && endedAt !== null),
      });
      if (!sweep && !response.closed) throw new Unavailable('This server is stopping. The sweep goes on without it.');
      response.json(sweep);
    })

    .get('/sweeps', async (request, response) => {
      await callers.admin(request);
      response.json({ sweeps: await recentSweeps(db, 50) });
    });
}
