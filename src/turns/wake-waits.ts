import type { Client } from '@temporalio/client';
import { type Queryable, theRow } from '../platform/postgres/database.js';
import { laneOptions } from '../platform/temporal/lanes.js';
import { wakeWorkflow } from '../platform/temporal/wake-workflow.js';

/** One workflow keeps the timer for all of an agent's waits, so that ten thousand of them cost no more than one. */
export async function wakeWaits(db: Queryable, temporal: Client, agentId: string): Promise<void> {
  const { handle } = theRow(await db.query<{ handle: string }>('SELECT handle FROM accounts WHERE id = $1', [agentId]));
  const options = laneOptions('timers', `waits/${agentId}`, `Waits of @${handle}`, {
    agent: handle,
    stage: 'waiting',
  });
  await wakeWorkflow(temporal, 'waits', options, agentId);
}
