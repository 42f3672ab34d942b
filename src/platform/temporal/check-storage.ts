import type { Client } from '@temporalio/client';
import { NotStoring } from '../failures.js';
import { within } from './deadline.js';

/**
 * A Temporal whose database is full still answers reads. So this starts a workflow that no worker takes, and that ends
 * by itself. Each call leaves a record, so it is only for when there is cause for doubt.
 */
export async function checkTemporalStores(temporal: Client): Promise<void> {
  await within(temporal, 2500, () =>
    temporal.workflow.start('storageCheck', {
      workflowId: `storage-check/${crypto.randomUUID()}`,
      taskQueue: 'doorsill-storage-check',
      workflowExecutionTimeout: '1s',
    }),
  ).catch(() => {
    throw new NotStoring("Temporal answers, but stores no workflow. Its database's disk may be full.");
  });
}
