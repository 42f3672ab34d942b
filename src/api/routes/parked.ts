import { z } from 'zod';
import { listOverdue } from '../../operations/overdue.js';
import { listParked, unpark } from '../../operations/parked.js';
import { overdueSubscription, parkedItem } from '../../operations/work.js';
import * as answers from '../answers.js';
import { listRoute } from '../list-route.js';
import { type Route, route } from '../route.js';
import { idPath, optional } from '../schemas.js';
import { wake } from '../wake.js';

export const parkedRoutes: Route[] = [
  listRoute({
    on: 'GET /parked',
    summary: 'List the inbox items that used up their attempts, the oldest first.',
    access: 'person',
    item: parkedItem,
    read: ({ api, query }) => listParked(api.db, query),
  }),

  route({
    on: 'POST /parked/:id/release',
    summary: 'Offer a parked item to its agent again, with all its attempts. 409 if it is not parked.',
    access: 'person',
    params: idPath,
    body: z.object({
      resume: optional(z.boolean()).describe('Also resume its topic. Otherwise a stop or a cap there holds it back.'),
    }),
    answer: answers.nothing,
    async handle({ api, caller, params, body }) {
      await wake(api, await unpark(api.db, params.id, 'pending', body.resume ? caller : undefined));
      api.log.info({ itemId: params.id }, 'Parked item released');
      return {};
    },
  }),

  route({
    on: 'POST /parked/:id/discard',
    summary: 'Give up a parked item for good. 409 if it is not parked.',
    access: 'admin',
    params: idPath,
    answer: answers.nothing,
    async handle({ api, params }) {
      await wake(api, await unpark(api.db, params.id, 'dropped'));
      api.log.info({ itemId: params.id }, 'Parked item discarded');
      return {};
    },
  }),

  listRoute({
    on: 'GET /overdue',
    summary: 'List the subscriptions with a notification that has waited over 15 minutes for its acknowledgement.',
    access: 'admin',
    item: overdueSubscription,
    read: ({ api, query }) => listOverdue(api.db, query),
  }),
];
