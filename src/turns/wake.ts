import type { Client } from '@temporalio/client';
import type { Disturbed } from './turn.js';
import type { Queryable } from '../platform/postgres/database.js';
import { labelSubscriptions } from '../subscriptions/subscriptions.js';
import { findUnsettledSessions } from '../store/session/sessions.js';
import { wakeSession } from '../temporal/sessions.js';
import { nudgeSubscription, wakeSubscriptions } from '../subscriptions/wake-subscriptions.js';
import { wakeTurn } from './start-turn.js';

/** Tells workflows that their rows have changed. A wake-up carries nothing, so one too many does no harm. */
export async function wakeWorkflows(db: Queryable, temporal: Client, disturbed: Disturbed): Promise<void> {
  const { turns = [], subscriptionIds = [], leftSubscriptionIds = [] } = disturbed;
  for (const turn of turns) await wakeTurn(temporal, turn);
  for (const session of await findUnsettledSessions(db, disturbed)) await wakeSession(temporal, session);
  if (subscriptionIds.length > 0) await wakeSubscriptions(temporal, await labelSubscriptions(db, subscriptionIds));
  for (const id of leftSubscriptionIds) await nudgeSubscription(temporal, id);
}
