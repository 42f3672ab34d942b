import type { Route } from '../route.js';
import { agentRoutes } from './agents.js';
import { alertRoutes } from './alerts.js';
import { askRoutes } from './asks.js';
import { branchRoutes } from './branches.js';
import { deliveryRoutes } from './deliveries.js';
import { parkedRoutes } from './parked.js';
import { reconcileRoutes } from './reconcile.js';
import { routingRoutes } from './routing.js';
import { signInRoutes } from './sign-ins.js';
import { subscriptionRoutes } from './subscriptions.js';
import { toolRoutes } from './tools.js';
import { topicRoutes } from './topics.js';
import { turnLogRoutes } from './turn-log.js';
import { turnRoutes } from './turns.js';
import { userRoutes } from './users.js';
import { workspaceRoutes } from './workspace.js';

export const routes: Route[] = [
  ...agentRoutes,
  ...userRoutes,
  ...signInRoutes,
  ...turnRoutes,
  ...turnLogRoutes,
  ...topicRoutes,
  ...workspaceRoutes,
  ...askRoutes,
  ...subscriptionRoutes,
  ...branchRoutes,
  ...toolRoutes,
  ...routingRoutes,
  ...alertRoutes,
  ...reconcileRoutes,
  ...deliveryRoutes,
  ...parkedRoutes,
];
