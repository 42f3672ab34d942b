import { continueAsNew, workflowInfo } from '@temporalio/workflow';
import { slowActivities } from './activities.js';
import { show } from './show.js';
import { historyLimit } from './wake.js';

const { pruneBatch } = slowActivities;

/** Deletes turn logs and finished rows that are older than `keepDays`. Returns how many. */
export async function prune(keepDays: number, deletedSoFar = 0): Promise<number> {
  let total = deletedSoFar;
  for (let deleted; (deleted = await pruneBatch(keepDays)) > 0;) {
    total += deleted;
    if (workflowInfo().historyLength > historyLimit) return continueAsNew<typeof prune>(keepDays, total);
  }
  show({ stage: 'done' }, `Deleted ${total} rows.`);
  return total;
}
