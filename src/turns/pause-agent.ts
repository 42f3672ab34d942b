import { namedAgent } from '../accounts/agents.js';
import { type Database, rosterTransaction, transaction } from '../platform/postgres/database.js';
import type { WorkflowsToWake } from './turn.js';
import { endWaits, putWait } from './waits.js';

/** Its open turns finish, and no new one begins. Pausing again changes only the reason. */
export function pauseAgent(db: Database, handle: string, reason: string): Promise<WorkflowsToWake> {
  // Alone, so that no lease which began before it commits after it.
  return rosterTransaction(db, async (tx) => {
    const { id } = await namedAgent(tx, handle);
    await putWait(tx, { kind: 'paused', reason, agentId: id, topicId: null });
    return { agentIds: [id] };
  });
}

export function resumeAgent(db: Database, handle: string): Promise<WorkflowsToWake> {
  return transaction(db, async (tx) => {
    const { id } = await namedAgent(tx, handle);
    await endWaits(tx, { agentId: id, topicId: null, kind: 'paused' });
    return { agentIds: [id] };
  });
}
