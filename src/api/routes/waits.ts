import { z } from 'zod';
import { Refusal } from '../../platform/failures.js';
import { time, topic } from '../../platform/shapes.js';
import { shorten } from '../../platform/text.js';
import { tryNow } from '../../turns/advance-waits.js';
import { deferTurn } from '../../turns/defer-turn.js';
import { pauseAgent, resumeAgent } from '../../turns/pause-agent.js';
import { waitLimits } from '../../turns/wait.js';
import { endWaits, listWaits } from '../../turns/waits.js';
import * as answers from '../answers.js';
import { accessRules } from '../callers.js';
import { listRoute } from '../list-route.js';
import { type Route, route } from '../route.js';
import { handlePath, idPath, instant, optional, ownId, prose } from '../schemas.js';
import { wake } from '../wake.js';

const reason = prose(10_000).transform((text) => shorten(text.trim(), 500));
const wait = answers.waiting.extend({ agent: z.string(), topic: topic.nullable(), since: time }).meta({ id: 'Wait' });

export const waitRoutes: Route[] = [
  route({
    on: 'POST /turns/:id/defer',
    summary: 'End the turn at no cost to its items, and hold them until a time or until a trial turn succeeds.',
    access: 'agent',
    params: idPath,
    body: z.object({
      reason,
      until: optional(instant).describe(`At most ${waitLimits.daysAhead} days ahead.`),
      scope: optional(z.enum(['topic', 'agent'])),
    }),
    answer: answers.nothing,
    async handle({ api, caller, params, body: { scope = 'topic', ...deferral } }) {
      await wake(api, await deferTurn(api.db, caller, params.id, { ...deferral, scope }));
      api.log.info({ turnId: params.id, agent: caller.handle, scope, until: deferral.until }, 'Turn deferred');
      return {};
    },
  }),
  listRoute({
    on: 'GET /waits',
    summary: "List the waits and reminders: whole agents' first, then the oldest.",
    access: 'person',
    filters: z.object({
      topicId: ownId.optional().describe("Only this topic's own."),
      kind: answers.waiting.shape.kind.optional(),
    }),
    item: wait,
    read: ({ api, query }) => listWaits(api.db, query),
  }),
  route({
    on: 'POST /waits/:id/try',
    summary:
      "Do now what the wait's timer would. 409 for a pause or a budget, and only an admin lifts a limit of turns.",
    access: 'person',
    params: idPath,
    answer: answers.nothing,
    async handle({ api, caller, params }) {
      const agentId = await tryNow(api.db, params.id, accessRules.admin.admits(caller));
      await wake(api, { agentIds: [agentId] });
      api.log.info({ waitId: params.id }, 'Wait cut short');
      return {};
    },
  }),
  route({
    on: 'DELETE /reminders/:id',
    summary: 'Cancel a reminder.',
    access: 'person',
    params: idPath,
    async handle({ api, params: { id } }) {
      if ((await endWaits(api.db, { id, kind: 'reminder' })) === 0)
        throw new Refusal('not-found', `There is no reminder ${id}. It may be over, or another kind of wait.`);
    },
  }),
  route({
    on: 'POST /agents/:handle/pause',
    summary: "Let an agent's open turns finish, and hold all its other work until it is resumed.",
    access: 'admin',
    params: handlePath,
    body: z.object({ reason: optional(reason) }),
    answer: answers.nothing,
    async handle({ api, params, body }) {
      await wake(api, await pauseAgent(api.db, params.handle, body.reason ?? 'An admin paused it.'));
      api.log.info({ agent: params.handle }, 'Agent paused');
      return {};
    },
  }),
  route({
    on: 'POST /agents/:handle/resume',
    summary: "End an agent's pause.",
    access: 'admin',
    params: handlePath,
    answer: answers.nothing,
    async handle({ api, params }) {
      await wake(api, await resumeAgent(api.db, params.handle));
      api.log.info({ agent: params.handle }, 'Agent resumed');
      return {};
    },
  }),
];
