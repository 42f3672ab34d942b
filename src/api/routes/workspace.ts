import { z } from 'zod';
import { listChannels } from '../../accounts/presence.js';
import { listUnread, markRead } from '../../conversations/read-marks.js';
import { searchMessages } from '../../conversations/search.js';
import { getTopic } from '../../conversations/topics.js';
import { id, text, time, topic } from '../../platform/shapes.js';
import { readinessStates } from '../../platform/shared/readiness.js';
import { listNotifications, readContext } from '../../subscriptions/read-context.js';
import { listOpenPullRequests } from '../../subscriptions/read-readiness.js';
import * as answers from '../answers.js';
import { idOf } from '../callers.js';
import { streamChanges } from '../change-stream.js';
import { limitStreams } from '../limits.js';
import { listRoute } from '../list-route.js';
import { type Route, route } from '../route.js';
import { idPath, instant, prose, providerSchema } from '../schemas.js';

const moment = instant.optional();

const status = z.enum(['working', 'waiting', 'online', 'offline']);
const agent = z.object({ handle: text, role: answers.role, parent: text.nullable(), status });
const channel = z.object({ id, name: text, kind: z.enum(['home', 'routing']), agent });

const behind = z.int().describe('How many items the agent has yet to finish a turn with.');
const known = text.nullable();
const issue = z.object({
  provider: providerSchema,
  identifier: known,
  title: known,
  url: known,
  routingReason: known,
  behind,
});
const watched = answers.subscription.extend({ name: text, agent: text, linked: z.boolean(), behind });

const ownPull = z.object({
  name: text,
  current: answers.current,
  agent: text,
  subscriptionId: id.nullable().describe('Null if no agent hears of it in this topic.'),
  readiness: answers.readiness.nullable().describe('Null once it is merged or closed.'),
});
const openPull = z.object({ name: text, title: known, url: text, agent: text, topic, readiness: answers.readiness });
const state = z.enum(['pending', 'leased', 'done', 'parked', 'handed_off', 'dropped']);
const notified = z.object({ id, agent: text, state, createdAt: time, notification: answers.notification });
const unread = z.object({ id, name: text, title: known, channelId: id, count: z.int() });
const found = z.object({ topic, position: z.int(), author: text, excerpt: text, createdAt: time });

export const workspaceRoutes: Route[] = [
  listRoute({
    on: 'GET /channels',
    summary: 'List the channels, each with its agent and what that agent is doing.',
    access: 'person',
    item: channel,
    read: ({ api }) => listChannels(api.db),
  }),

  route({
    on: 'GET /topics/:id/context',
    summary: "Describe a topic's issue, its own pull requests and its subscriptions.",
    access: 'person',
    params: idPath,
    answer: z.object({ issue: issue.nullable(), pullRequests: z.array(ownPull), subscriptions: z.array(watched) }),
    handle: async ({ api, params }) => readContext(api.db, (await getTopic(api.db, params.id)).id),
  }),

  listRoute({
    on: 'GET /pull-requests',
    summary: "List topics' own open pull requests, each with its state. Newest first.",
    access: 'person',
    filters: z.object({ state: z.enum(readinessStates).optional() }),
    item: openPull,
    read: ({ api, query }) => listOpenPullRequests(api.db, query),
  }),

  listRoute({
    on: 'GET /topics/:id/notifications',
    summary: "List a topic's latest notifications, or the latest between two times. Oldest first.",
    access: 'person',
    params: idPath,
    filters: z.object({ since: moment, until: moment }),
    item: notified,
    read: async ({ api, params, query }) => listNotifications(api.db, (await getTopic(api.db, params.id)).id, query),
  }),

  listRoute({
    on: 'GET /unread',
    summary: 'List the topics that you have not read to the end, the latest first, and count them all.',
    access: 'user',
    filters: z.object({
      days: z.coerce
        .number()
        .int()
        .min(1)
        .max(36_500)
        .optional()
        .describe('Only those that were active within so many.'),
    }),
    item: unread,
    beside: { total: z.int() },
    read: ({ api, caller, query }) => listUnread(api.db, caller.id, query),
  }),

  route({
    on: 'PUT /topics/:id/read',
    summary: 'Mark a topic as read, up to the position of a message.',
    access: 'user',
    params: idPath,
    body: z.object({ position: z.int().min(0) }),
    async handle({ api, caller, params, body }) {
      await markRead(api.db, caller.id, (await getTopic(api.db, params.id)).id, body.position);
    },
  }),

  listRoute({
    on: 'GET /messages',
    summary:
      'Find the newest messages that have all these words, in any case or accents. The last word may be unfinished.',
    access: 'person',
    filters: z.object({ search: prose(200) }),
    item: found,
    read: ({ api, query: { search, ...page } }) => searchMessages(api.db, search, page),
  }),

  route({
    on: 'GET /changes',
    summary:
      'Follow changes as server-sent events. Each lists what to read again: topic/ID, log/TURN, read/USER, accounts, alerts or presence. ' +
      'Nothing after the first event is missed.',
    access: 'person',
    statuses: [200],
    streams: true,
    handle: ({ api, caller, request, response }) =>
      limitStreams(idOf(caller), response, () => streamChanges(api, idOf(caller), request, response)),
  }),
];
