import type { Client } from '@temporalio/client';
import type { Retry } from './work.js';
import type { Queryable } from '../platform/postgres/database.js';
import { requeueRefusedUpdates } from '../store/operations/trace.js';
import { searchAttributes } from '../platform/temporal/search-attributes.js';
import { unlessHeld } from '../temporal/deliveries.js';
import { readRun } from './history.js';
import { startOptions } from '../platform/temporal/start-options.js';
import { failingActivityIds, latestRun, restartableTypes } from './runs.js';

/** Runs a failed workflow again, as a redelivery would, or ends the back-off of one that is stuck. */
export async function retryWork(db: Queryable, temporal: Client, id: string): Promise<Retry> {
  const refuse = (reason: string): Retry => ({ id, retried: false, reason });
  const run = await latestRun(temporal, id);
  if (!run) return refuse('Temporal has no workflow with this ID.');
  if (run.status.name === 'COMPLETED') return refuse('It has completed.');

  if (run.status.name === 'RUNNING') {
    const activityIds = failingActivityIds(run);
    const execution = { workflowId: id, runId: run.runId };
    for (const activityId of activityIds) {
      await temporal.workflowService.resetActivity({
        namespace: temporal.options.namespace,
        execution,
        id: activityId,
      });
    }
    return activityIds.length > 0 ? { id, retried: true } : refuse('It is running, and has no failing step.');
  }

  if (!restartableTypes.includes(run.type)) return refuse('Only a delivery, or a status to Linear, can be run again.');
  const { input } = await readRun(temporal, run);
  const isSession = run.type === 'agentSession';
  if (isSession) await requeueRefusedUpdates(db, String(input));
  const options = startOptions('sessions', id, (await run.staticSummary()) ?? run.type, {
    provider: run.typedSearchAttributes.get(searchAttributes.provider),
    artifact: run.typedSearchAttributes.get(searchAttributes.artifact),
    stage: isSession ? 'sending' : 'received',
  });
  await temporal.workflow
    .start(run.type, {
      ...options,
      taskQueue: run.taskQueue,
      args: [input],
      workflowIdReusePolicy: 'ALLOW_DUPLICATE_FAILED_ONLY',
    })
    .catch(unlessHeld);
  return { id, retried: true };
}
