import { z } from 'zod';
import { listLiveRunners, noteLeaving } from '../../accounts/runners.js';
import * as answers from '../answers.js';
import { listRoute } from '../list-route.js';
import { route, type Route } from '../route.js';
import { requestId } from '../schemas.js';

const names = z.array(z.string()).nullable().describe('Null if it does not say.');
const runner = z.object({
  agent: z.string(),
  id: z.string(),
  name: z.string().nullable(),
  repos: names,
  profiles: names,
});

export const runnerRoutes: Route[] = [
  listRoute({
    on: 'GET /runners',
    summary: 'List the runners that are alive, with the repositories and profiles that each serves.',
    access: 'person',
    item: runner,
    read: ({ api }) => listLiveRunners(api.db),
  }),
  route({
    on: 'POST /runners/:id/leave',
    summary: 'Say that a runner is stopping, so that others need not wait a whole lease to take over its topics.',
    access: 'agent',
    params: z.object({ id: requestId }),
    answer: answers.nothing,
    async handle({ api, caller, params }) {
      await noteLeaving(api.db, caller.id, params.id, api.leaseSeconds);
      return {};
    },
  }),
];
