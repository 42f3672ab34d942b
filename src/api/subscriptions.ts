import { Router } from 'express';
import { parseOrRefuse } from '../domain/fields.js';
import { subscribe } from '../forge/subscribe.js';
import { getSubscription, listSubscriptions, removeSubscription } from '../store/forge/subscriptions.js';
import type { ApiDependencies } from './dependencies.js';
import { idPath } from './schemas.js';
import { subscriptionRequest } from './subscription-request.js';
import { wake } from './wake.js';

export function subscriptionRoutes(api: ApiDependencies): Router {
  const { db, forges, callers, log } = api;
  return Router()
    .post('/', async (request, response) => {
      const agent = await callers.agent(request);
      const wanted = parseOrRefuse(subscriptionRequest, request.body);
      const { subscription, created, toWake } = await subscribe(db, forges.readers, agent, wanted);
      await wake(api, { subscriptionIds: toWake });
      if (created) log.info({ agent: agent.handle, subscriptionId: subscription.id, ...wanted }, 'Subscribed');
      response.status(created ? 201 : 200).json(subscription);
    })

    .get('/', async (request, response) => {
      response.json({ subscriptions: await listSubscriptions(db, (await callers.agent(request)).id) });
    })

    .get('/:id', async (request, response) => {
      const agent = await callers.agent(request);
      response.json(await getSubscription(db, agent.id, parseOrRefuse(idPath, request.params).id));
    })

    .delete('/:id', async (request, response) => {
      const agent = await callers.agent(request);
      const { id } = parseOrRefuse(idPath, request.params);
      await removeSubscription(db, agent.id, id);
      await wake(api, { endedSubscriptionIds: [id] });
      log.info({ agent: agent.handle, subscriptionId: id }, 'Unsubscribed');
      response.sendStatus(204);
    });
}
