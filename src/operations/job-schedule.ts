import { type Client, ScheduleAlreadyRunning, ScheduleNotFoundError, type ScheduleOptions } from '@temporalio/client';
import { startOptions } from '../platform/temporal/start-options.js';
import type { StoredJob } from './jobs.js';

const scheduleIdOf = (jobId: string): string => `doorsill-job-${jobId}`;

/** Makes the job's Schedule, or brings its pause into line with the row. One that had gone missing catches up. */
export async function syncSchedule(temporal: Client, job: StoredJob): Promise<void> {
  const { id, name, cron, timeZone, paused, handledThrough } = job;
  const scheduleId = scheduleIdOf(id);
  const options: ScheduleOptions = {
    scheduleId,
    spec: { cronExpressions: [cron], timezone: timeZone },
    policies: { overlap: 'SKIP', catchupWindow: '365 days' },
    state: { paused, backfill: paused ? [] : [{ start: handledThrough, end: new Date(), overlap: 'SKIP' }] },
    action: {
      type: 'startWorkflow',
      workflowType: 'job',
      args: [id],
      ...startOptions('sessions', `job/${name}`, `Job ${name}`, { stage: 'received' }),
    },
  };
  await temporal.schedule.create(options).catch(async (error: unknown) => {
    if (!(error instanceof ScheduleAlreadyRunning)) throw error;
    const schedule = temporal.schedule.getHandle(scheduleId);
    if ((await schedule.describe()).state.paused !== paused) await (paused ? schedule.pause() : schedule.unpause());
  });
}

export async function nextRunOf(temporal: Client, jobId: string): Promise<Date | undefined> {
  return (await temporal.schedule.getHandle(scheduleIdOf(jobId)).describe()).info.nextActionTimes[0];
}

export async function deleteSchedule(temporal: Client, jobId: string): Promise<void> {
  await temporal.schedule
    .getHandle(scheduleIdOf(jobId))
    .delete()
    .catch((error: unknown) => {
      if (!(error instanceof ScheduleNotFoundError)) throw error;
    });
}
