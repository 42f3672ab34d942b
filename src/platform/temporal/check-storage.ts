import type { Client } from '@temporalio/client';
import { NotStoring } from '../failures.js';
import { within } from './deadline.js';

/**
 * A Temporal whose database is full still answers reads. So this starts a workflow that no worker takes, and that ends
 * by itself. Each call leaves a record, so it is only for when there is cause for doubt.
 * It waits longer than any webhook does, so that a Temporal which is only slow passes.
 */
export async function checkTemporalStores(temporal: Client): Promise<void> {
  await within(temporal, 10_000, () =>
    temporal.workflow.start('storageCheck', {
      workflowId: `storage-check/${crypto.randomUUID()}`,
      taskQueue: 'doorsill-storage-check',
      workflowExecutionTimeout: '1s',
    }),
  ).catch(() => {
    throw new NotStoring(
      "Temporal answers, but stores no workflow. Its database's disk may be full, or it is overloaded.",
    );
  });
}
