import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import { describeTopic, listTopics } from '../../conversations/read-topics.js';
import { say } from '../../conversations/say.js';
import { readTopicWork } from '../../conversations/topic-work.js';
import { outsideText } from '../../platform/fields.js';
import { handOff } from '../../routing/hand-off.js';
import { stopTopicNow } from '../../routing/stop-topic.js';
import { changeWork } from '../../turns/change-work.js';
import * as answers from '../answers.js';
import { listRoute } from '../list-route.js';
import { type Route, route } from '../route.js';
import { handle, idPath, optional, ownId, profileName, repoList } from '../schemas.js';
import { wake } from '../wake.js';
import { posted, said } from './messages.js';

const topicName = z
  .string()
  .trim()
  .regex(/^[^\p{Cc}<>]{1,100}$/u, 'A name is one line of 1 to 100 characters, with no < or >.');

export const topicRoutes: Route[] = [
  listRoute({
    on: 'GET /topics',
    summary: 'List topics, the most recently active first. An agent sees only its own.',
    access: 'anyone',
    takesTopicToken: true,
    filters: z.object({
      name: outsideText.optional(),
      channelId: ownId.optional(),
      search: outsideText
        .optional()
        .describe(
          'Words in any order, case or accents. Each is part of its name or title, or begins its @agent or #channel. An exact name comes first.',
        ),
      held: z.enum(['stopped', 'cap']).optional(),
    }),
    item: answers.topicSummary,
    read: ({ api, caller, query }) => listTopics(api.db, caller, query),
  }),

  route({
    on: 'POST /topics',
    summary: "Write in an agent's home channel, under a topic that is made if it does not exist.",
    access: 'user',
    body: said.extend({
      agent: handle,
      name: topicName,
      repos: optional(repoList),
      profile: optional(profileName),
      mustBeNew: optional(z.boolean()).describe('409 if the channel has a topic of that name.'),
    }),
    answer: posted,
    async handle({ api, caller, body: { text, clientRequestId = randomUUID(), ...where } }) {
      const message = await say(api.db, caller, where, { text, requestId: clientRequestId });
      await wake(api, { topicIds: [message.topicId] });
      return message;
    },
  }),

  route({
    on: 'GET /topics/:id',
    summary: 'Describe a topic.',
    access: 'anyone',
    takesTopicToken: true,
    params: idPath,
    answer: answers.topicSummary,
    handle: ({ api, caller, params }) => describeTopic(api.db, caller, params.id),
  }),

  route({
    on: 'PUT /topics/:id/work',
    summary: "Set a topic's repositories or profile, from its next turn on. What is left out stays.",
    access: 'person',
    params: idPath,
    body: z.object({ repos: optional(repoList), profile: profileName.nullable().optional() }),
    answer: answers.topicWork,
    async handle({ api, caller, params: { id }, body }) {
      await wake(api, await changeWork(api.db, id, caller, body));
      return readTopicWork(api.db, id);
    },
  }),
  route({
    on: 'POST /topics/:id/stop',
    summary: 'Cancel its turns, drop its waiting messages, and hold its notifications until a person writes.',
    access: 'person',
    params: idPath,
    answer: answers.nothing,
    async handle({ api, caller, params }) {
      const by = caller === 'admin' ? 'an admin' : caller.handle;
      await wake(api, await stopTopicNow(api.db, params.id, `by ${by} in Doorsill`));
      api.log.info({ topicId: params.id, by }, 'Topic stopped');
      return {};
    },
  }),

  route({
    on: 'POST /topics/:id/handoff',
    summary: "Move a topic and its work to a Manager, or to a peer's Manager. An agent can move only its own.",
    access: 'anyone',
    takesTopicToken: true,
    params: idPath,
    body: z.object({ to: handle }),
    answer: z.object({ topic: answers.topic, manager: z.string() }),
    async handle({ api, caller, params: { id }, body }) {
      const { topic, manager, toWake } = await handOff(api.db, id, body.to, caller);
      await wake(api, toWake);
      api.log.info({ topicId: id, agent: manager }, 'Topic handed off');
      return { topic: { id, name: topic.name, channelId: topic.channelId }, manager };
    },
  }),
];
