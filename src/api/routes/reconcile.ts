import { z } from 'zod';
import { requestSweep } from '../../operations/schedules.js';
import { Unavailable } from '../../platform/failures.js';
import { sweepsKey } from '../../platform/postgres/wake-ups.js';
import { listSweeps, recentSweeps } from '../../subscriptions/sweeps.js';
import * as answers from '../answers.js';
import { listRoute } from '../list-route.js';
import { longPoll } from '../long-poll.js';
import { type Route, route } from '../route.js';

export const reconcileRoutes: Route[] = [
  route({
    on: 'POST /reconcile',
    summary: 'Sweep now. 200 once a sweep begun after the call has ended or, with wait false, 202 once it has begun.',
    access: 'admin',
    body: z.object({ wait: z.boolean().default(true) }),
    statuses: [200, 202],
    answer: answers.sweep,
    async handle({ api, body: { wait }, request, response }) {
      const after = (await recentSweeps(api.db, 1))[0]?.id ?? 0;
      let askAt = 0;
      const sweep = await longPoll(api, request, response, {
        key: sweepsKey,
        waitSeconds: Infinity,
        async look(lookAgainIn) {
          const ours = (await recentSweeps(api.db, 10)).filter(({ id }) => id > after);
          if (ours.length > 0) return ours.findLast(({ endedAt }) => !wait || endedAt !== null);
          // A Schedule names each run for its second, and drops a trigger whose name is taken.
          if (performance.now() >= askAt) {
            await requestSweep(api.temporal);
            askAt = performance.now() + 2000;
          }
          lookAgainIn(askAt - performance.now());
          return undefined;
        },
      });
      if (!sweep && !response.closed) throw new Unavailable('This server is stopping. The sweep goes on without it.');
      if (!wait) response.status(202);
      return sweep;
    },
  }),

  listRoute({
    on: 'GET /sweeps',
    summary: 'List the latest sweeps, newest first.',
    access: 'admin',
    item: answers.sweep,
    read: ({ api, query }) => listSweeps(api.db, query),
  }),
];
