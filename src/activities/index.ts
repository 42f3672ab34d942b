import { createDeliveryActivities, type DeliveryActivities } from './delivery.js';
import type { Dependencies } from './dependencies.js';
import { createEpicActivities, type EpicActivities } from './epic.js';
import { createFileActivities, type FileActivities } from './file.js';
import { createForgeEventActivities, type ForgeEventActivities } from './forge-events.js';
import { createForgeWriteActivities, type ForgeWriteActivities } from './forge-write.js';
import { createJobActivities, type JobActivities } from './job.js';
import { createMergeabilityActivities, type MergeabilityActivities } from './mergeability.js';
import { createNoticeActivities, type NoticeActivities } from './notices.js';
import { createOutageActivities, type OutageActivities } from './outage.js';
import { createPruneActivities, type PruneActivities } from './prune.js';
import { createReconcileActivities, type ReconcileActivities } from './reconcile.js';
import { createRecoveryActivities, type RecoveryActivities } from './recovery.js';
import { createReplayActivities, type ReplayActivities } from './replay.js';
import { createStatusActivities, type StatusActivities } from './status.js';
import { createSubscriptionActivities, type SubscriptionActivities } from './subscription.js';
import { createTurnActivities, type TurnActivities } from './turn.js';
import { createWaitActivities, type WaitActivities } from './waits.js';

export type Activities = DeliveryActivities &
  StatusActivities &
  TurnActivities &
  ForgeEventActivities &
  ForgeWriteActivities &
  SubscriptionActivities &
  PruneActivities &
  ReconcileActivities &
  RecoveryActivities &
  ReplayActivities &
  MergeabilityActivities &
  WaitActivities &
  EpicActivities &
  JobActivities &
  NoticeActivities &
  OutageActivities &
  FileActivities;

export function createActivities(dependencies: Dependencies): Activities {
  return {
    ...createDeliveryActivities(dependencies),
    ...createStatusActivities(dependencies),
    ...createTurnActivities(dependencies),
    ...createForgeEventActivities(dependencies),
    ...createForgeWriteActivities(dependencies),
    ...createSubscriptionActivities(dependencies),
    ...createPruneActivities(dependencies),
    ...createReconcileActivities(dependencies),
    ...createRecoveryActivities(dependencies),
    ...createReplayActivities(dependencies),
    ...createMergeabilityActivities(dependencies),
    ...createWaitActivities(dependencies),
    ...createEpicActivities(dependencies),
    ...createJobActivities(dependencies),
    ...createNoticeActivities(dependencies),
    ...createOutageActivities(dependencies),
    ...createFileActivities(dependencies),
  };
}
