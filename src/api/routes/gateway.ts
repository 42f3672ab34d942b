import { z } from 'zod';
import { issueTopicToken } from '../../conversations/topic-tokens.js';
import { getOwnTopic } from '../../conversations/topics.js';
import { Refusal } from '../../platform/failures.js';
import { repoPatternForm } from '../../platform/shared/repositories.js';
import { gitHostOf } from '../../providers/forges.js';
import { listPushes } from '../../writes/gateway/pushes.js';
import { bearerToken } from '../callers.js';
import { listRoute } from '../list-route.js';
import { type Route, route } from '../route.js';
import { idPath } from '../schemas.js';

const push = z.object({
  agent: z.string(),
  repo: z.string(),
  ref: z.string(),
  oldSha: z.string(),
  newSha: z.string(),
  state: z
    .enum(['accepted', 'refused', 'unconfirmed'])
    .describe('An unconfirmed one is under way, or was cut short and may have arrived.'),
  reason: z.string().nullable(),
  createdAt: z.string(),
});

export const gatewayRoutes: Route[] = [
  route({
    on: 'POST /topics/:id/token',
    summary:
      "Get a token that opens only this topic's tools, messages, files and repositories. It is the same until a hand-off, " +
      "a rotation of the agent's token or its removal ends it.",
    access: 'agent',
    params: idPath,
    answer: z.object({ token: z.string() }),
    handle: async ({ api, caller, params, request }) => ({
      token: await issueTopicToken(api.db, caller, bearerToken(request) ?? '', params.id),
    }),
  }),

  route({
    on: 'GET /gateway',
    summary: 'Say whether the git gateway, at /git/OWNER/NAME.git, is open for a repository.',
    access: 'anyone',
    query: z.object({ repo: z.string('It is needed.').regex(repoPatternForm, 'Give owner/name or owner/*.') }),
    answer: z.discriminatedUnion('isOpen', [
      z.object({
        isOpen: z.literal(true),
        hostUrl: z.string().describe('The address that it stands in for.'),
        authorEmail: z.string().describe("Under which a commit shows as the App's."),
      }),
      z.object({ isOpen: z.literal(false), reason: z.string() }),
    ]),
    async handle({ api, query: { repo } }) {
      try {
        const host = gitHostOf(api.forges);
        await host.confirmOpen(repo);
        return { isOpen: true as const, hostUrl: host.webUrl, authorEmail: await host.authorEmail(repo) };
      } catch (error) {
        if (error instanceof Refusal) return { isOpen: false as const, reason: error.message };
        throw error;
      }
    },
  }),

  listRoute({
    on: 'GET /topics/:id/pushes',
    summary: "List a topic's pushes through the git gateway, with an entry for each ref. Newest first.",
    access: 'anyone',
    takesTopicToken: true,
    params: idPath,
    item: push,
    read: async ({ api, caller, params, query }) =>
      listPushes(api.db, (await getOwnTopic(api.db, params.id, caller)).id, query),
  }),
];
