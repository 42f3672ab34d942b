import { z } from 'zod';
import { listAlerts } from '../../operations/alerts.js';
import { Refusal } from '../../platform/failures.js';
import { outsideText } from '../../platform/fields.js';
import { dismissAlert } from '../../platform/raise-alert.js';
import { listRoute } from '../list-route.js';
import { type Route, route } from '../route.js';

const alert = z.object({ id: z.string(), message: z.string(), remedy: z.string(), raisedAt: z.string() });

export const alertRoutes: Route[] = [
  listRoute({
    on: 'GET /alerts',
    summary: 'List what an operator has to look at, each with its remedy.',
    access: 'admin',
    item: alert,
    read: ({ api }) => listAlerts(api.db),
  }),

  route({
    on: 'DELETE /alerts/:id',
    summary: 'Dismiss an alert.',
    access: 'admin',
    params: z.object({ id: outsideText }),
    async handle({ api, params }) {
      if (!(await dismissAlert(api.db, params.id))) throw new Refusal('not-found', `There is no alert ${params.id}.`);
    },
  }),
];
