import { z } from 'zod';
import { parseOrRefuse } from '../../platform/fields.js';
import { listSubscriptions } from '../../subscriptions/subscriptions.js';
import * as answers from '../answers.js';
import { subscribeAgent, unsubscribeAgent } from '../subscribing.js';
import { subscriptionRequest } from '../subscription-request.js';
import { artifactFields, artifactNamed, placeNamed, repo, topicId } from './fields.js';
import { type Tool, tool } from './tool.js';

const quotes = 'GitHub or Linear';
const pageSize = 50;

export const subscriptionTools: Tool[] = [
  tool({
    name: 'subscribe',
    description:
      'Hear of every later change to one issue or pull request: comments, reviews, check results, edits and closing. ' +
      'They come as new turns, so end your turn and do not poll. Answers with its current state. ' +
      'You are already subscribed to whatever you created, commented on or reviewed with these tools.',
    input: z.object({ ...artifactFields, topicId }),
    result: answers.subscription,
    quotes,
    async run({ api, agent, input, topicId }) {
      return (await subscribeAgent(api, agent, { ...artifactNamed(input), topicId: input.topicId ?? topicId }))
        .subscription;
    },
  }),

  tool({
    name: 'subscribe_container',
    description:
      'Hear of each new issue or pull request in a GitHub repository, or each issue that enters a Linear project. ' +
      'You hear only that it was opened. Use subscribe to follow one.',
    input: z.object({
      repo,
      kind: z.enum(['issue', 'pull_request'], 'Say "issue" or "pull_request".'),
      project: z.string().optional().describe("The Linear project's UUID. Needed on Linear, and left out on GitHub."),
      topicId,
    }),
    result: answers.subscription,
    async run({ api, agent, input, topicId }) {
      const fields = { ...input, ...placeNamed(input), scope: 'container', topicId: input.topicId ?? topicId };
      return (await subscribeAgent(api, agent, parseOrRefuse(subscriptionRequest, fields))).subscription;
    },
  }),

  tool({
    name: 'link_pull_request',
    description:
      'Tell Doorsill of a pull request that you opened without create_pull_request, such as with gh. ' +
      'It becomes the work of this topic, and you hear of its reviews, failed checks and merge, those so far included.',
    input: z.object({ repo: artifactFields.repo, number: artifactFields.number, topicId }),
    result: answers.subscription,
    quotes,
    async run({ api, agent, input, topicId }) {
      const wanted = {
        ...artifactNamed({ ...input, kind: 'pull_request' }),
        topicId: input.topicId ?? topicId,
        linked: true,
      };
      return (await subscribeAgent(api, agent, wanted)).subscription;
    },
  }),

  tool({
    name: 'unsubscribe',
    description: 'Stop hearing of something. list_subscriptions has the IDs.',
    input: z.object({ subscriptionId: z.guid('Give the id of one of your subscriptions, from list_subscriptions.') }),
    result: answers.nothing,
    async run({ api, agent, input }) {
      await unsubscribeAgent(api, agent, input.subscriptionId);
      return {};
    },
  }),

  tool({
    name: 'list_subscriptions',
    description:
      `List what you are subscribed to, in every topic, each with its last known state: the oldest ${pageSize} first. ` +
      'If there are more, call it again with nextOffset as offset.',
    input: z.object({
      offset: z.coerce
        .number()
        .int()
        .min(0)
        .max(2 ** 31 - 1)
        .default(0),
    }),
    result: z.object({ subscriptions: z.array(answers.subscription), nextOffset: z.int().optional() }),
    readOnly: true,
    quotes,
    async run({ api, agent, input: { offset } }) {
      const { items, nextPage } = await listSubscriptions(api.db, agent.id, {
        topicId: agent.onlyTopicId,
        offset,
        limit: pageSize,
      });
      return { subscriptions: items, ...(nextPage && { nextOffset: offset + pageSize }) };
    },
  }),
];
