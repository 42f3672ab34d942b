import { z } from 'zod';
import { shorten } from '../../platform/text.js';
import { listRoster } from '../../accounts/agents.js';
import { handOff } from '../../routing/hand-off.js';
import { openAsk } from '../../turns/open-ask.js';
import { listMessages } from '../../conversations/read-topics.js';
import { say } from '../../conversations/say.js';
import { getOwnTopic } from '../../conversations/topics.js';
import * as answers from '../answers.js';
import { handle, messageText, prose } from '../schemas.js';
import { wake } from '../wake.js';
import { repeatable, topicId } from './fields.js';
import { type Tool, tool, topicOf } from './tool.js';

export const topicTools: Tool[] = [
  tool({
    name: 'read_topic',
    description:
      "Read the latest 20 messages of this topic, or of another of yours. For older ones, give the first one's position as before.",
    input: z.object({ topicId, before: z.coerce.number().int().positive().optional() }),
    result: z.object({ topic: answers.topic, messages: z.array(answers.postedMessage) }),
    readOnly: true,
    quotes: 'the authors that it names',
    async run(call) {
      const { id, name, channelId } = await getOwnTopic(call.api.db, topicOf(call), call.agent);
      const messages = await listMessages(call.api.db, id, { before: call.input.before, limit: 20 });
      return {
        topic: { id, name, channelId },
        messages: messages.map((message) => ({ ...message, text: shorten(message.text, 32_000) })),
      };
    },
  }),

  tool({
    name: 'post_message',
    description:
      'Post in a Doorsill topic before your turn ends. Write @handle to bring in another agent. ' +
      'It does not go to Linear, and your final reply is posted without this.',
    input: z.object({ text: messageText, topicId, ...repeatable }),
    result: z.object({ id: z.uuid(), topicId: z.uuid() }),
    async run(call) {
      return say(
        call.api.db,
        call.agent,
        { topicId: topicOf(call) },
        { text: call.input.text, requestId: await call.requestId() },
      );
    },
  }),

  tool({
    name: 'ask',
    description:
      'Ask a person something that you cannot settle yourself. They see it in Doorsill and in Linear. ' +
      'This returns at once: end your turn, and the answer comes as a new one.',
    input: z.object({
      questions: z
        .array(
          z.object({
            text: prose(20_000),
            options: z.array(prose(256)).max(100).default([]).describe('Answers to choose from, if any.'),
          }),
          'Give a list such as [{"text": "Which database?", "options": ["Postgres", "SQLite"]}].',
        )
        .min(1)
        .max(10),
      topicId,
      ...repeatable,
    }),
    result: z.object({ askId: z.uuid(), state: z.string(), answers: z.array(z.string()).nullable() }),
    async run(call) {
      const questions = call.input.questions.map(({ text, options }) => ({
        text,
        options: options.map((value) => ({ value })),
      }));
      const ask = await openAsk(call.api.db, call.agent, {
        topicId: topicOf(call),
        requestId: await call.requestId(),
        questions,
      });
      await wake(call.api, { topicIds: [ask.topicId] });
      return { askId: ask.id, state: ask.state, answers: ask.answers };
    },
  }),

  tool({
    name: 'handoff',
    description:
      'Give this topic, with its waiting work and subscriptions, to another agent. list_agents has their handles. ' +
      'It ends your turn at once, so use post_message first if you have something to pass on.',
    input: z.object({
      to: handle.describe('The handle of a Manager, or of a peer, whose Manager then gets it.'),
      topicId,
    }),
    result: z.object({ manager: z.string() }),
    async run(call) {
      const { manager, disturbed } = await handOff(call.api.db, topicOf(call), call.input.to, call.agent);
      await wake(call.api, disturbed);
      call.api.log.info({ topicId: topicOf(call), agent: manager }, 'Topic handed off');
      return { manager };
    },
  }),

  tool({
    name: 'list_agents',
    description: 'List the agents, with whom each reports to. The one with no parent is the supervisor.',
    input: z.object({}),
    result: z.object({ agents: z.array(answers.rosterEntry.pick({ handle: true, role: true, parent: true })) }),
    readOnly: true,
    run: async ({ api }) => ({
      agents: (await listRoster(api.db)).map(({ handle, role, parent }) => ({ handle, role, parent })),
    }),
  }),
];
