import type { Client } from '@temporalio/client';
import { selectDueTransfers, startTransfers } from '../conversations/files/transfers.js';
import type { Queryable } from '../platform/postgres/database.js';
import { known, together } from '../platform/postgres/statement.js';
import { selectUnsettledOrigins } from '../status/origins.js';
import { wakeOrigin } from '../status/wake-origin.js';
import { selectRepositoriesToLookAt } from '../subscriptions/looks.js';
import { selectSubscriptionLabels } from '../subscriptions/subscriptions.js';
import { wakeLooks } from '../subscriptions/wake-looks.js';
import { nudgeSubscription, wakeSubscriptions } from '../subscriptions/wake-subscriptions.js';
import { wakeTurn } from './start-turn.js';
import type { WorkflowsToWake } from './turn.js';
import { selectGraphsOf, wakeGraphs } from './wake-graphs.js';
import { wakeWaits } from './wake-waits.js';

/** Tells workflows that their rows have changed. A wake-up carries nothing, so one too many does no harm. */
export async function wakeWorkflows(db: Queryable, temporal: Client, toWake: WorkflowsToWake): Promise<void> {
  const { turns = [], agentIds = [], topicIds = [], subscriptionIds = [], leftSubscriptionIds = [] } = toWake;
  for (const turn of turns) await wakeTurn(temporal, turn);
  for (const agentId of agentIds) await wakeWaits(db, temporal, agentId);
  const { origins, subscriptions, repositories, graphs, transfers } = await together(db, {
    origins: selectUnsettledOrigins(toWake),
    subscriptions: selectSubscriptionLabels(subscriptionIds),
    repositories: selectRepositoriesToLookAt(topicIds),
    graphs: selectGraphsOf(topicIds),
    // A turn's workflow starts those that its reply has made due.
    transfers: turns.length > 0 && topicIds.length === 0 ? known([]) : selectDueTransfers,
  });
  for (const origin of origins) await wakeOrigin(temporal, origin);
  await wakeSubscriptions(temporal, subscriptions);
  for (const id of leftSubscriptionIds) await nudgeSubscription(temporal, id);
  await wakeLooks(temporal, repositories);
  await wakeGraphs(temporal, graphs);
  await startTransfers(db, temporal, transfers);
}
