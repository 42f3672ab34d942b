import type { Client } from '@temporalio/client';
import { startTransfers } from '../conversations/files/transfers.js';
import type { Queryable } from '../platform/postgres/database.js';
import { findUnsettledOrigins } from '../status/origins.js';
import { wakeOrigin } from '../status/wake-origin.js';
import { labelSubscriptions } from '../subscriptions/subscriptions.js';
import { wakeLooks } from '../subscriptions/wake-looks.js';
import { nudgeSubscription, wakeSubscriptions } from '../subscriptions/wake-subscriptions.js';
import { wakeTurn } from './start-turn.js';
import type { WorkflowsToWake } from './turn.js';
import { wakeGraphs } from './wake-graphs.js';
import { wakeWaits } from './wake-waits.js';

/** Tells workflows that their rows have changed. A wake-up carries nothing, so one too many does no harm. */
export async function wakeWorkflows(db: Queryable, temporal: Client, toWake: WorkflowsToWake): Promise<void> {
  const { turns = [], agentIds = [], subscriptionIds = [], leftSubscriptionIds = [] } = toWake;
  for (const turn of turns) await wakeTurn(temporal, turn);
  for (const agentId of agentIds) await wakeWaits(db, temporal, agentId);
  for (const origin of await findUnsettledOrigins(db, toWake)) await wakeOrigin(temporal, origin);
  if (subscriptionIds.length > 0) await wakeSubscriptions(temporal, await labelSubscriptions(db, subscriptionIds));
  for (const id of leftSubscriptionIds) await nudgeSubscription(temporal, id);
  await wakeLooks(db, temporal, toWake.topicIds ?? []);
  await wakeGraphs(db, temporal, toWake.topicIds ?? []);
  await startTransfers(db, temporal);
}
