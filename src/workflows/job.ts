import { defineSearchAttributeKey } from '@temporalio/common';
import { workflowInfo } from '@temporalio/workflow';
import { quickActivities } from './activities.js';
import { show } from './show.js';

const { runJob } = quickActivities;
const scheduledTime = defineSearchAttributeKey('TemporalScheduledStartTime', 'DATETIME');

/** Opens a topic for one run of a job, unless its last run is unfinished or a later one has stood in for this. */
export async function job(jobId: string): Promise<void> {
  const { typedSearchAttributes, startTime } = workflowInfo();
  const dueAt = typedSearchAttributes.get(scheduledTime) ?? startTime;
  const began = await runJob(jobId, dueAt.toISOString());
  show({ stage: 'done' }, began ? 'It has a new topic.' : 'This run was left out.');
}
