// Shared by the routes and the tools.
import { type Account, tokenOpens } from '../accounts/account.js';
import { subscribe, type Subscribing } from '../subscriptions/subscribe.js';
import type { Subscription } from '../subscriptions/subscription.js';
import { getSubscription, noSuchSubscription, removeSubscription } from '../subscriptions/subscriptions.js';
import type { ApiDependencies } from './dependencies.js';
import { wake } from './wake.js';

export async function subscribeAgent(
  api: ApiDependencies,
  agent: Account,
  wanted: Subscribing,
): Promise<{ subscription: Subscription; created: boolean }> {
  const { subscription, created, toWake, topicIds } = await subscribe(api.db, api.forges, agent, wanted);
  await wake(api, { subscriptionIds: toWake, topicIds });
  if (created) api.log.info({ agent: agent.handle, subscriptionId: subscription.id, ...wanted }, 'Subscribed');
  return { subscription, created };
}

export async function unsubscribeAgent(api: ApiDependencies, agent: Account, id: string): Promise<void> {
  if (agent.onlyTopicId && !tokenOpens(agent, (await getSubscription(api.db, agent.id, id)).topicId))
    throw noSuchSubscription(id);
  await removeSubscription(api.db, agent.id, id);
  await wake(api, { leftSubscriptionIds: [id] });
  api.log.info({ agent: agent.handle, subscriptionId: id }, 'Unsubscribed');
}
