import { z } from 'zod';
import { storedAmong } from '../../conversations/files/file.js';
import { Refusal } from '../../platform/failures.js';
import { renderSteer } from '../../turns/prompt.js';
import { interruptTopic, joinMessages, markSteerable, type Steer } from '../../turns/steer-turn.js';
import * as answers from '../answers.js';
import { longPoll, type LongPoll } from '../long-poll.js';
import { type Route, route } from '../route.js';
import { idPath, optional, ownId, waitSeconds } from '../schemas.js';
import { wake } from '../wake.js';

export const steeringRoutes: Route[] = [
  route({
    on: 'POST /turns/:id/items',
    summary:
      "Make people's new messages part of the turn, waiting for some if there are none. 409 once the turn is over.",
    access: 'agent',
    params: idPath,
    body: z.object({
      waitSeconds,
      known: optional(z.array(ownId).max(10_000)).describe(
        'The items that this call has brought so far. Any other that has joined is given again.',
      ),
    }),
    answer: z.object({ items: z.array(answers.item), prompt: z.string(), files: z.array(answers.file) }),
    async handle({ api, caller, params: { id }, body: { waitSeconds, known }, request, response }) {
      await markSteerable(api.db, id, caller.id);
      const beforeCommit = (): void => {
        if (response.closed) throw new Refusal('conflict', 'The caller has left.');
      };
      const look: LongPoll<Steer>['look'] = (onHeld) =>
        joinMessages(api.db, caller, id, { known, beforeCommit, onHeld });
      const {
        items = [],
        files = [],
        toWake,
      } = (await longPoll(api, request, response, { key: caller.id, waitSeconds, look })) ?? {};
      // The agent need not wait for this.
      if (toWake) void wake(api, toWake);
      return { items, prompt: renderSteer({ items, files }), files: storedAmong(files) };
    },
  }),
  route({
    on: 'POST /topics/:id/interrupt',
    summary:
      "Cancel the turn that a person's message is queued behind. The next turn has all its items, and that message.",
    access: 'person',
    params: idPath,
    answer: z.object({ interrupted: z.boolean().describe('False if nothing was queued behind a turn.') }),
    async handle({ api, params: { id } }) {
      const turns = await interruptTopic(api.db, id);
      await wake(api, { turns, topicIds: [id] });
      if (turns.length > 0) api.log.info({ topicId: id }, 'Turn interrupted');
      return { interrupted: turns.length > 0 };
    },
  }),
];
