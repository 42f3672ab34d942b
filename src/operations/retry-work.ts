import type { Client } from '@temporalio/client';
import type { Database } from '../platform/postgres/database.js';
import { unlessAlreadyStarted } from '../platform/temporal/already-started.js';
import { searchAttributes } from '../platform/temporal/search-attributes.js';
import { startOptions } from '../platform/temporal/start-options.js';
import { retryRefusedUpdates } from '../status/refused-updates.js';
import { originWorkflow, wakeOrigin } from '../status/wake-origin.js';
import { readInput } from './history.js';
import { failingActivityIds, findRun, restartableTypes } from './runs.js';
import type { Retry } from './work.js';

/** Sends an origin what was refused, runs a failed workflow again as a redelivery would, or ends a back-off. */
export async function retryWork(db: Database, temporal: Client, id: string): Promise<Retry> {
  const { idPrefix } = originWorkflow;
  const origin = id.startsWith(idPrefix) ? await retryRefusedUpdates(db, id.slice(idPrefix.length)) : undefined;
  if (!origin) return retryRun(temporal, id);
  await wakeOrigin(temporal, origin);
  // Its workflow may be backing off over some other update.
  await retryRun(temporal, id);
  return { id, retried: true };
}

async function retryRun(temporal: Client, id: string): Promise<Retry> {
  const refuse = (reason: string): Retry => ({ id, retried: false, reason });
  const run = await findRun(temporal, id);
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

  if (!restartableTypes.includes(run.type)) return refuse("Only a delivery, or an origin's status, can be run again.");
  const input = await readInput(temporal, run);
  const options = startOptions('sessions', id, (await run.staticSummary()) ?? run.type, {
    provider: run.typedSearchAttributes.get(searchAttributes.provider),
    artifact: run.typedSearchAttributes.get(searchAttributes.artifact),
    stage: run.type === originWorkflow.type ? 'sending' : 'received',
  });
  await temporal.workflow
    .start(run.type, {
      ...options,
      taskQueue: run.taskQueue,
      args: [input],
      workflowIdReusePolicy: 'ALLOW_DUPLICATE_FAILED_ONLY',
    })
    .catch(unlessAlreadyStarted);
  return { id, retried: true };
}
