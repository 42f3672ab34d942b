import { createDeliveryActivities, type DeliveryActivities } from './delivery.js';
import type { Dependencies } from './dependencies.js';
import { createForgeEventActivities, type ForgeEventActivities } from './forge-events.js';
import { createForgeWriteActivities, type ForgeWriteActivities } from './forge-write.js';
import { createPruneActivities, type PruneActivities } from './prune.js';
import { createReconcileActivities, type ReconcileActivities } from './reconcile.js';
import { createRecoveryActivities, type RecoveryActivities } from './recovery.js';
import { createSessionActivities, type SessionActivities } from './session.js';
import { createSubscriptionActivities, type SubscriptionActivities } from './subscription.js';
import { createTurnActivities, type TurnActivities } from './turn.js';

export type Activities = DeliveryActivities &
  SessionActivities &
  TurnActivities &
  ForgeEventActivities &
  ForgeWriteActivities &
  SubscriptionActivities &
  PruneActivities &
  ReconcileActivities &
  RecoveryActivities;

export function createActivities(dependencies: Dependencies): Activities {
  return {
    ...createDeliveryActivities(dependencies),
    ...createSessionActivities(dependencies),
    ...createTurnActivities(dependencies),
    ...createForgeEventActivities(dependencies),
    ...createForgeWriteActivities(dependencies),
    ...createSubscriptionActivities(dependencies),
    ...createPruneActivities(dependencies),
    ...createReconcileActivities(dependencies),
    ...createRecoveryActivities(dependencies),
  };
}
