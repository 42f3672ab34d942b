import { getSubscription, listSubscriptions } from '../../subscriptions/subscriptions.js';
import * as answers from '../answers.js';
import { listRoute } from '../list-route.js';
import { type Route, route } from '../route.js';
import { idPath } from '../schemas.js';
import { subscribeAgent, unsubscribeAgent } from '../subscribing.js';
import { subscriptionRequest } from '../subscription-request.js';

export const subscriptionRoutes: Route[] = [
  route({
    on: 'POST /subscriptions',
    summary: 'Hear of every change to an issue or pull request, or of each new one in a container.',
    access: 'agent',
    body: subscriptionRequest,
    statuses: [201, 200],
    answer: answers.subscription,
    async handle({ api, caller, body, response }) {
      const { subscription, created } = await subscribeAgent(api, caller, body);
      if (!created) response.status(200);
      return subscription;
    },
  }),

  listRoute({
    on: 'GET /subscriptions',
    summary: "List the agent's subscriptions.",
    access: 'agent',
    item: answers.subscription,
    read: ({ api, caller, query }) => listSubscriptions(api.db, caller.id, query),
  }),

  route({
    on: 'GET /subscriptions/:id',
    summary: 'Read a subscription. The agent has caught up when deliveredRevision equals revision.',
    access: 'agent',
    params: idPath,
    answer: answers.subscription,
    handle: ({ api, caller, params }) => getSubscription(api.db, caller.id, params.id),
  }),

  route({
    on: 'DELETE /subscriptions/:id',
    summary: 'Unsubscribe. What is already in the inbox stays there.',
    access: 'agent',
    params: idPath,
    handle: ({ api, caller, params }) => unsubscribeAgent(api, caller, params.id),
  }),
];
