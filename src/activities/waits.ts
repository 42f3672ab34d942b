import { advanceWaits } from '../turns/advance-waits.js';
import { hasUntoldWaits, tellOfWaits } from '../turns/untold-waits.js';
import { wakeWorkflows } from '../turns/wake.js';
import type { Dependencies } from './dependencies.js';

export interface WaitActivities {
  /** Safe to repeat: a wait that has been acted on is no longer due. */
  advanceWaits(agentId: string): Promise<{ nextInMs: number | null; hasUntold: boolean }>;
  /** Safe to repeat: a wake-up carries nothing. */
  tellOfWaits(agentId: string): Promise<void>;
}

export function createWaitActivities({ db, temporal }: Dependencies): WaitActivities {
  return {
    advanceWaits: async (agentId) => ({
      nextInMs: await advanceWaits(db, agentId),
      hasUntold: await hasUntoldWaits(db, agentId),
    }),
    tellOfWaits: (agentId) => tellOfWaits(db, agentId, (topicIds) => wakeWorkflows(db, temporal, { topicIds })),
  };
}
