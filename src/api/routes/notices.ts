import { z } from 'zod';
import { listNeeds } from '../../operations/needs.js';
import { destinationKinds, destinationUrl } from '../../operations/notices/destination.js';
import { addDestination, listDestinations, removeDestination } from '../../operations/notices/destinations.js';
import { testDestination } from '../../operations/notices/send.js';
import { wakeDestinations } from '../../operations/notices/wake.js';
import { messageOf } from '../../platform/failures.js';
import { id, text, time, topic } from '../../platform/shapes.js';
import { needKinds } from '../../platform/shared/needs.js';
import { accessRules } from '../callers.js';
import type { ApiDependencies } from '../dependencies.js';
import { listRoute } from '../list-route.js';
import { type Route, route } from '../route.js';
import { idPath, optional, prose } from '../schemas.js';

const kind = z.enum(destinationKinds, 'Give slack or webhook.');
const destination = z
  .object({ id, kind, name: text, createdAt: time, lastSentAt: time.nullable() })
  .extend({ failure: z.object({ reason: text, since: time }).nullable() });
const need = z
  .object({ key: text, kind: z.enum(needKinds), title: text, detail: text })
  .extend({ agent: text.nullable(), topic: topic.nullable(), path: text, since: time });

/** Never fails its request. The rows are committed, and the next change or sweep wakes what was missed. */
async function wake({ db, temporal, log }: ApiDependencies): Promise<void> {
  await wakeDestinations(db, temporal).catch((error: unknown) =>
    log.warn(`Could not wake a destination. ${messageOf(error)}`),
  );
}

export const noticeRoutes: Route[] = [
  listRoute({
    on: 'GET /needs',
    summary: 'List what people are needed for now, oldest first. Only an admin is shown alerts.',
    access: 'person',
    item: need,
    async read({ api, caller }) {
      const isAdmin = accessRules.admin.admits(caller);
      return (await listNeeds(api.db)).filter((one) => isAdmin || one.kind !== 'alert');
    },
  }),

  route({
    on: 'POST /notices',
    summary: "Add a destination for notices. No answer has its URL, and only this one has a webhook's signing secret.",
    access: 'admin',
    body: z.object({ kind, url: destinationUrl, name: optional(prose(64)) }),
    statuses: [201],
    answer: z.object({ id, secret: text.optional() }),
    async handle({ api, body }) {
      const added = await addDestination(api.db, body);
      api.log.info({ destinationId: added.id, kind: body.kind }, 'Destination added');
      await wake(api);
      return added;
    },
  }),

  listRoute({
    on: 'GET /notices',
    summary: 'List the destinations for notices, each with how its latest attempt went.',
    access: 'admin',
    item: destination,
    read: ({ api }) => listDestinations(api.db),
  }),

  route({
    on: 'POST /notices/:id/test',
    summary: 'Send a destination a test, once, and say whether it took it.',
    access: 'admin',
    params: idPath,
    answer: z.object({ delivered: z.boolean(), failure: text.optional() }),
    async handle({ api, params }) {
      const failure = await testDestination(api.db, params.id, api.appUrl);
      await wake(api);
      return { delivered: failure === undefined, failure };
    },
  }),

  route({
    on: 'DELETE /notices/:id',
    summary: 'Remove a destination, and give up what was on its way there.',
    access: 'admin',
    params: idPath,
    async handle({ api, params }) {
      await removeDestination(api.db, params.id);
      api.log.info({ destinationId: params.id }, 'Destination removed');
    },
  }),
];
