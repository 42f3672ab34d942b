import { z } from 'zod';
import { findLimits, listRoster } from '../../accounts/agents.js';
import { refuseUnlessAllowed } from '../../accounts/limits.js';
import { listMessages } from '../../conversations/read-topics.js';
import { say } from '../../conversations/say.js';
import { getOwnTopic } from '../../conversations/topics.js';
import { Refusal } from '../../platform/failures.js';
import { shorten } from '../../platform/text.js';
import { codeProvider } from '../../providers/provider.js';
import { proposeEpic } from '../../routing/epics/propose-epic.js';
import { handOff } from '../../routing/hand-off.js';
import { locatePlace } from '../../subscriptions/locate.js';
import { addRepository } from '../../turns/add-repository.js';
import { openAsk } from '../../turns/open-ask.js';
import { setReminder } from '../../turns/reminders.js';
import { refuseUnlessAhead, waitLimits } from '../../turns/wait.js';
import * as answers from '../answers.js';
import { handle, instant, messageText, prose } from '../schemas.js';
import { wake } from '../wake.js';
import { placeNamed, repeatable, topicId } from './fields.js';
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
      const { items } = await listMessages(call.api.db, id, { before: call.input.before, limit: 20 });
      return {
        topic: { id, name, channelId },
        messages: items.map((message) => ({ ...message, text: shorten(message.text, 32_000) })),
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
    name: 'propose_epic',
    description:
      "Ask a person to have this topic's Linear issue run as an epic: Doorsill then gives each of its sub-issues to an " +
      'agent, once its blockers are done. Make them first, with create_issue, parent and blockedBy. ' +
      'This returns at once: end your turn, and do not work on them yourself.',
    input: z.object({
      stack: z
        .boolean()
        .optional()
        .describe("Start a sub-issue on top of its blocker's green pull request. Leave it out for the admin's choice."),
      topicId,
      ...repeatable,
    }),
    result: z.object({ askId: z.uuid(), state: z.string() }),
    async run(call) {
      const { api, agent, input } = call;
      const proposal = { topicId: topicOf(call), requestId: await call.requestId(), stacks: input.stack };
      const ask = await proposeEpic({ db: api.db, graphs: api.forges.tracker.graphs }, agent, proposal, api.epics);
      await wake(api, { topicIds: [ask.topicId] });
      return { askId: ask.id, state: ask.state };
    },
  }),

  tool({
    name: 'remind',
    description:
      'Have Doorsill wake you in this topic later, such as to check a deploy in an hour. Give inMinutes or at. ' +
      'This returns at once: end your turn, and do not sleep or poll. Other news still reaches you meanwhile.',
    input: z.object({
      text: prose(2000).describe('What to do then. You get it back as a message.'),
      inMinutes: z.coerce.number('It is a number of minutes.').positive('It must be more than zero.').optional(),
      at: instant.optional().describe(`In ISO 8601 with its zone, at most ${waitLimits.daysAhead} days ahead.`),
      topicId,
      ...repeatable,
    }),
    result: z.object({ id: z.uuid(), at: z.string() }),
    async run(call) {
      const { text, inMinutes, at } = call.input;
      if ((at === undefined) === (inMinutes === undefined))
        throw new Refusal('invalid', 'inMinutes: Give it or at, and not both.');
      const time = at === undefined ? Date.now() + (inMinutes ?? 0) * 60_000 : Date.parse(at);
      refuseUnlessAhead(at === undefined ? 'inMinutes' : 'at', time, Date.now());
      const reminder = { topicId: topicOf(call), requestId: await call.requestId(), text, at: time };
      const set = await setReminder(call.api.db, call.agent, reminder);
      await wake(call.api, { agentIds: [call.agent.id] });
      return set;
    },
  }),
  tool({
    name: 'add_repository',
    description:
      'Add a repository to this topic, when the work needs one that you have no worktree of. This returns at once: ' +
      'end your turn, and the next begins by itself, with a worktree and a branch of it. Do not clone it yourself.',
    input: z.object({ repo: z.string('Give owner/name.').max(2000).describe('owner/name.'), topicId }),
    result: z.object({ repos: z.array(z.string()), isNew: z.boolean() }),
    async run(call) {
      const { api, agent, input } = call;
      const named = placeNamed({ repo: input.repo, provider: codeProvider });
      refuseUnlessAllowed(await findLimits(api.db, agent.id), named);
      // A former name can lead to a repository that is not allowed.
      const { repo } = api.forges.open[codeProvider] ? await locatePlace(api.db, api.forges, agent, named) : named;
      return addRepository(api.db, agent, topicOf(call), repo);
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
      const { manager, toWake } = await handOff(call.api.db, topicOf(call), call.input.to, call.agent);
      await wake(call.api, toWake);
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
