import express, { Router } from 'express';
import { agentRoutes } from './agents.js';
import type { ApiDependencies } from './dependencies.js';
import { reconcileRoutes } from './reconcile.js';
import { subscriptionRoutes } from './subscriptions.js';
import { topicRoutes } from './topics.js';
import { turnRoutes } from './turns.js';

export function apiRouter(api: ApiDependencies): Router {
  return (
    Router()
      // Before the body is read, so that a stranger cannot make us parse megabytes.
      .use(async (request, _response, next) => {
        await api.callers.anyone(request);
        next();
      })
      .use(express.json({ type: () => true, limit: '5mb' }), (request, response, next) => {
        request.body ??= {};
        response.set('Cache-Control', 'no-store');
        next();
      })
      .use('/agents', agentRoutes(api))
      .use('/turns', turnRoutes(api))
      .use('/topics', topicRoutes(api))
      .use('/subscriptions', subscriptionRoutes(api))
      .use(reconcileRoutes(api))
  );
}
