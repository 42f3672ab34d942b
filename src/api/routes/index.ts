import type { Route } from '../route.js';
import { agentRoutes } from './agents.js';
import { alertRoutes } from './alerts.js';
import { askRoutes } from './asks.js';
import { branchRoutes } from './branches.js';
import { deliveryRoutes } from './deliveries.js';
import { epicRoutes } from './epics.js';
import { fileRoutes } from './files.js';
import { gatewayRoutes } from './gateway.js';
import { insightRoutes } from './insights.js';
import { jobRoutes } from './jobs.js';
import { messageRoutes } from './messages.js';
import { noticeRoutes } from './notices.js';
import { parkedRoutes } from './parked.js';
import { reconcileRoutes } from './reconcile.js';
import { routingRoutes } from './routing.js';
import { runnerRoutes } from './runners.js';
import { signInRoutes } from './sign-ins.js';
import { steeringRoutes } from './steering.js';
import { subscriptionRoutes } from './subscriptions.js';
import { toolRoutes } from './tools.js';
import { topicRoutes } from './topics.js';
import { turnLogRoutes } from './turn-log.js';
import { turnRoutes } from './turns.js';
import { usageRoutes } from './usage.js';
import { userRoutes } from './users.js';
import { waitRoutes } from './waits.js';
import { workspaceRoutes } from './workspace.js';

export const routes: Route[] = [
  ...agentRoutes,
  ...userRoutes,
  ...signInRoutes,
  ...turnRoutes,
  ...turnLogRoutes,
  ...steeringRoutes,
  ...waitRoutes,
  ...usageRoutes,
  ...insightRoutes,
  ...jobRoutes,
  ...epicRoutes,
  ...topicRoutes,
  ...messageRoutes,
  ...fileRoutes,
  ...runnerRoutes,
  ...workspaceRoutes,
  ...askRoutes,
  ...subscriptionRoutes,
  ...branchRoutes,
  ...gatewayRoutes,
  ...toolRoutes,
  ...routingRoutes,
  ...alertRoutes,
  ...noticeRoutes,
  ...reconcileRoutes,
  ...deliveryRoutes,
  ...parkedRoutes,
];
