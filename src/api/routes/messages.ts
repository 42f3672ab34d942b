import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import { listMessages } from '../../conversations/read-topics.js';
import { findSaid, say } from '../../conversations/say.js';
import { getOwnTopic } from '../../conversations/topics.js';
import { resendMessage } from '../../routing/resume-topic.js';
import * as answers from '../answers.js';
import { listRoute } from '../list-route.js';
import { type Route, route } from '../route.js';
import { idPath, messageText, optional, ownId, requestId } from '../schemas.js';
import { wake } from '../wake.js';

const position = z.coerce.number().int().min(0).optional();
export const said = z.object({ text: messageText, clientRequestId: optional(requestId) });
export const posted = z.object({ id: z.uuid(), topicId: z.uuid() });

export const messageRoutes: Route[] = [
  listRoute({
    on: 'GET /topics/:id/messages',
    summary: "Read a topic's latest messages, or those before or after a position. Oldest first.",
    access: 'anyone',
    takesTopicToken: true,
    params: idPath,
    filters: z.object({ before: position, after: position }),
    item: answers.postedMessage,
    read: async ({ api, caller, params, query }) =>
      listMessages(api.db, (await getOwnTopic(api.db, params.id, caller)).id, query),
  }),

  route({
    on: 'POST /topics/:id/messages',
    summary: "Post a message. A repeat with the same clientRequestId posts nothing. A person's message lifts a stop.",
    access: 'author',
    takesTopicToken: true,
    params: idPath,
    body: said.extend({
      keepAsk: optional(z.boolean()).describe(
        "Leave the agent's question open. Otherwise a person's message closes it.",
      ),
    }),
    answer: posted,
    async handle({ api, caller, params, body: { text, clientRequestId = randomUUID(), keepAsk } }) {
      const message = await say(api.db, caller, { topicId: params.id }, { text, requestId: clientRequestId, keepAsk });
      await wake(api, { topicIds: [params.id] });
      return message;
    },
  }),

  route({
    on: 'POST /topics/:id/messages/:messageId/resend',
    summary: 'Offer a dropped message to its agents again. That resumes a topic that is stopped or at its cap.',
    access: 'person',
    params: idPath.extend({ messageId: ownId }),
    answer: z.object({ resent: z.boolean().describe('False if it is not dropped, as after a repeat.') }),
    async handle({ api, caller, params: { id, messageId } }) {
      const { resent, toWake } = await resendMessage(api.db, { topicId: id, messageId }, caller);
      await wake(api, toWake);
      if (resent) api.log.info({ topicId: id, messageId }, 'Dropped message sent again');
      return { resent };
    },
  }),

  route({
    on: 'GET /messages/sent/:clientRequestId',
    summary: 'Find the message that you posted with this clientRequestId, as after a lost answer.',
    access: 'user',
    params: z.object({ clientRequestId: requestId }),
    answer: z.object({ message: posted.extend({ text: z.string() }).nullable() }),
    handle: async ({ api, caller, params }) => ({
      message: (await findSaid(api.db, caller, params.clientRequestId)) ?? null,
    }),
  }),
];
