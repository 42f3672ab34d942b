// None of these fails its request. The rows are committed, and a lease's end or a sweep wakes what was missed.
import { messageOf } from '../domain/failures.js';
import type { Disturbed } from '../domain/turns.js';
import { labelSubscriptions } from '../store/forge/subscriptions.js';
import { dismissSubscription, wakeSubscriptions } from '../temporal/subscriptions.js';
import { wakeTurn } from '../temporal/turns.js';
import type { ApiDependencies } from './dependencies.js';

/** Tells workflows that a request has changed their rows. */
export async function wake({ db, temporal, log }: ApiDependencies, disturbed: Disturbed): Promise<void> {
  const { turns = [], subscriptionIds = [], endedSubscriptionIds = [] } = disturbed;
  const results = await Promise.allSettled([
    ...turns.map((turn) => wakeTurn(temporal, turn)),
    ...endedSubscriptionIds.map((id) => dismissSubscription(temporal, id)),
    subscriptionIds.length > 0 &&
      labelSubscriptions(db, subscriptionIds).then((labels) => wakeSubscriptions(temporal, labels)),
  ]);
  for (const result of results) {
    if (result.status === 'rejected') log.warn(`Could not wake a workflow: ${messageOf(result.reason)}`);
  }
}
