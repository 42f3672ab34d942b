import { z } from 'zod';
import { answerAsk } from '../../conversations/answer-ask.js';
import { getAsk, listOpenAsks, noSuchAsk } from '../../conversations/asks.js';
import { openAsk } from '../../turns/open-ask.js';
import { getOwnTurn } from '../../turns/turns.js';
import * as answers from '../answers.js';
import { listRoute } from '../list-route.js';
import { longPoll } from '../long-poll.js';
import { type Route, route } from '../route.js';
import { idPath, prose, question, requestId } from '../schemas.js';
import { wake } from '../wake.js';

export const askRoutes: Route[] = [
  route({
    on: 'POST /turns/:id/asks',
    summary: 'Ask a person for permission. The turn waits, and reads the answer from the ask.',
    access: 'agent',
    params: idPath,
    body: z.object({ requestId, question: question.refine(({ options }) => options.length > 0, 'Give its options.') }),
    answer: answers.ask,
    async handle({ api, caller, params: { id }, body }) {
      const { topicId } = await getOwnTurn(api.db, id, caller.id);
      const asking = { topicId, requestId: `${id}/${body.requestId}`, questions: [body.question], waitingTurnId: id };
      const ask = await openAsk(api.db, caller, asking);
      await wake(api, { topicIds: [topicId] });
      return ask;
    },
  }),

  listRoute({
    on: 'GET /asks',
    summary: 'List the asks that wait for a person.',
    access: 'person',
    item: answers.ask.extend({ topic: z.string() }),
    read: ({ api, query }) => listOpenAsks(api.db, query),
  }),

  route({
    on: 'GET /asks/:id',
    summary: 'Read an ask. With waitSeconds, the answer waits for it to be settled.',
    access: 'anyone',
    params: idPath,
    query: z.object({ waitSeconds: z.coerce.number().min(0).max(300).default(0) }),
    answer: answers.ask,
    async handle({ api, caller, params: { id }, query, request, response }) {
      const { ask, agentId } = await getAsk(api.db, id);
      if (caller !== 'admin' && caller.kind === 'agent' && caller.id !== agentId) throw noSuchAsk(id);
      const look = async () => [(await getAsk(api.db, id)).ask].find(({ state }) => state !== 'open');
      return (await longPoll(api, request, response, { key: agentId, ...query, look })) ?? ask;
    },
  }),

  route({
    on: 'POST /asks/:id/answer',
    summary: "Answer an ask: an option's value, or words, for each question. 409 if it is closed.",
    access: 'user',
    params: idPath,
    body: z.object({ answers: z.array(prose(100_000)).min(1).max(10) }),
    answer: answers.ask,
    async handle({ api, caller, params, body }) {
      const ask = await answerAsk(api.db, caller, params.id, body.answers);
      await wake(api, { topicIds: [ask.topicId] });
      api.log.info({ askId: ask.id, by: caller.handle }, 'Ask answered');
      return ask;
    },
  }),
];
