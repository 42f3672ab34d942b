import { z } from 'zod';
import type { Account } from '../../accounts/account.js';
import { outsideText } from '../../platform/fields.js';
import { renderHistory } from '../../turns/hand-off-note.js';
import { renderPrompt } from '../../domain/prompt.js';
import { shorten } from '../../platform/text.js';
import { endTurn, type TurnEnd } from '../../turns/end-turn.js';
import { readHistory } from '../../turns/history.js';
import { getOwnTurn, renewLease } from '../../turns/turns.js';
import * as answers from '../answers.js';
import type { ApiDependencies } from '../dependencies.js';
import { longPoll } from '../long-poll.js';
import { type Route, route } from '../route.js';
import { idPath, waitSeconds } from '../schemas.js';
import { waitForTurn } from '../wait-for-turn.js';
import { wake } from '../wake.js';

async function end(
  api: ApiDependencies,
  agent: Account,
  turnId: string,
  outcome: TurnEnd,
): Promise<Record<string, never>> {
  const unsettled = await endTurn(api.db, agent, turnId, outcome);
  if (unsettled) await wake(api, { turns: [unsettled] });
  return {};
}

export const turnRoutes: Route[] = [
  route({
    on: 'POST /turns',
    summary: 'Lease the pending items of one topic, waiting for some if there are none.',
    access: 'agent',
    body: z.object({ waitSeconds }),
    statuses: [200, 204],
    answer: z.object({
      id: z.uuid(),
      topic: answers.topic,
      items: z.array(answers.item),
      prompt: z.string(),
      attempt: z.int(),
      leaseSeconds: z.int(),
    }),
    async handle({ api, body, request, response }) {
      const turn = await waitForTurn(api, request, response, body.waitSeconds);
      if (!turn) return undefined;
      const { id, agent, topic, items, attempt } = turn;
      api.log.info({ turnId: id, agent, topicId: topic.id, items: items.length, attempt }, 'Turn leased');
      return { id, topic, items, prompt: renderPrompt(turn), attempt, leaseSeconds: api.leaseSeconds };
    },
  }),

  route({
    on: 'POST /turns/:id/heartbeat',
    summary: 'Renew the lease. With waitSeconds, the answer then waits for a cancellation, for at most half a lease.',
    access: 'agent',
    params: idPath,
    body: z.object({ waitSeconds }),
    answer: z.object({ cancelled: z.boolean() }),
    async handle({ api, caller, params: { id }, body, request, response }) {
      const renewed = await renewLease(api.db, id, caller.id, api.leaseSeconds);
      if (renewed && body.waitSeconds === 0) return { cancelled: false };
      const ended = await longPoll(api, request, response, {
        key: caller.id,
        waitSeconds: Math.min(body.waitSeconds, api.leaseSeconds / 2),
        look: async () => (await getOwnTurn(api.db, id, caller.id)).state !== 'open' || !renewed || undefined,
      });
      return { cancelled: ended === true };
    },
  }),

  route({
    on: 'POST /turns/:id/complete',
    summary: "Acknowledge the turn's items, and post its reply. 409 if the lease was lost.",
    access: 'agent',
    params: idPath,
    // A blank reply is no reply: Linear would refuse it.
    body: z.object({ reply: outsideText.nullish().transform((text) => (text?.trim() ? text : undefined)) }),
    answer: answers.nothing,
    handle: ({ api, caller, params, body }) => end(api, caller, params.id, { state: 'completed', ...body }),
  }),

  route({
    on: 'POST /turns/:id/fail',
    summary: "Have the turn's items offered again, or parked after their last attempt. 409 if the lease was lost.",
    access: 'agent',
    params: idPath,
    body: z.object({ error: outsideText.transform((text) => shorten(text, 10_000)) }),
    answer: answers.nothing,
    handle: ({ api, caller, params, body }) => end(api, caller, params.id, { state: 'failed', ...body }),
  }),

  route({
    on: 'POST /turns/:id/release',
    summary: 'Give the turn back at no cost to its items, even after its lease has expired.',
    access: 'agent',
    params: idPath,
    answer: answers.nothing,
    handle: ({ api, caller, params }) => end(api, caller, params.id, { state: 'cancelled' }),
  }),

  route({
    on: 'GET /turns/:id/history',
    summary: 'Render what was said in the topic before this turn, for an agent that does not remember it.',
    access: 'agent',
    params: idPath,
    answer: z.object({ history: z.string().nullable() }),
    async handle({ api, caller, params }) {
      const { topicId, state } = await getOwnTurn(api.db, params.id, caller.id);
      const history = state === 'open' ? await readHistory(api.db, topicId, caller.id) : undefined;
      return { history: history?.messages.length ? renderHistory(history) : null };
    },
  }),
];
